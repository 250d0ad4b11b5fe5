# The first connection earns a ticket, with which the second skips the certificates; choose each connection to compare.
name: Resuming with a ticket
protocol:
  type: tls13
  keyExchange: x25519-ml-kem-768
  signature: ml-dsa-65
  resumption: ticket
link: 4g
device: esp32
server: x86-server
traffic:
  connections: 2
  request: 100 B
  response: 500 B
