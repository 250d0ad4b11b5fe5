# The more packets a chain needs, the likelier it is that one is lost: watch the spread grow with the loss.
name: Signatures under loss
repeat: 30
crypto: sized
protocol:
  type: tls13
  keyExchange: x25519-ml-kem-768
link: 4g
device: esp32
server: x86-server
sweep:
  link.loss: [0%, 2%, 5%, 10%, 15%]
  protocol.signature: [ecdsa-p256, falcon-512, ml-dsa-65]
