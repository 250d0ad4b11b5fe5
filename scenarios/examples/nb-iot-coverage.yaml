# One report over TLS from a device that wakes from sleep: what does a basement cost in seconds and joules?
name: NB-IoT from the rooftop to the basement
repeat: 10
crypto: sized
protocol: tls13
link: nb-iot
device: nrf52840
server: x86-server
traffic:
  interval: 1 d
  request: 400 B
  response: 40 B
sweep:
  link.coverage: [ce0, ce1, ce2]
  protocol.keyExchange: [x25519, ml-kem-512]
