# An ML-DSA-87 chain overflows TCP's first ten segments and costs a round trip; a larger initial window wins it back.
name: A large chain by satellite
protocol:
  type: tls13
  keyExchange: x25519
  signature: ml-dsa-87
link: satellite
device: ideal
server: ideal
tcp:
  initialWindow: 10
