# An ESP32 meets a server over 4G with a hybrid key exchange and an ML-DSA-65 chain, whose certificates are most of the bytes.
name: Post-quantum TLS 1.3
protocol:
  type: tls13
  keyExchange: x25519-ml-kem-768
  signature: ml-dsa-65
link: 4g
device: esp32
server: x86-server
