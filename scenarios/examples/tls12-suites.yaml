# TLS 1.2 on a small device: a pre-shared key spares the certificates, and a ticket the key exchange as well.
name: TLS 1.2 with and without certificates
protocol:
  type: tls12
  resumption: ticket
link: 802.15.4
device: nrf52840
traffic:
  connections: 2
  request: 100 B
  response: 100 B
sweep:
  protocol.suite: [ecdhe-psk, ecdhe-ecdsa, ecdhe-rsa]
