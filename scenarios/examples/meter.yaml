# A meter on NB-IoT reports once a day: what do post-quantum keys cost it, and how much does resumption win back?
name: Ten years on one battery
repeat: 10
crypto: sized
protocol: tls13
link:
  profile: nb-iot
  coverage: ce1
  releaseAssistance: true
  loss: 2%
device: nrf52840
server: x86-server
traffic:
  connections: 7
  interval: 1 d
  request: 400 B
  response: 40 B
sweep:
  case:
    Classical, full:
      protocol:
        keyExchange: x25519
        signature: ecdsa-p256
    Classical, resumed:
      protocol:
        keyExchange: x25519
        signature: ecdsa-p256
        resumption: ticket
    Post-quantum, full:
      protocol:
        keyExchange: x25519-ml-kem-768
        signature: ml-dsa-65
    Post-quantum, resumed:
      protocol:
        keyExchange: x25519-ml-kem-768
        signature: ml-dsa-65
        resumption: ticket
