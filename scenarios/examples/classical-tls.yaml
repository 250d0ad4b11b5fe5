# Today's usual handshake, X25519 and ECDSA, followed by one small request and its response.
name: Classical TLS 1.3
protocol:
  type: tls13
  keyExchange: x25519
  signature: ecdsa-p256
link: 4g
device: esp32
server: x86-server
traffic:
  request: 100 B
  response: 500 B
