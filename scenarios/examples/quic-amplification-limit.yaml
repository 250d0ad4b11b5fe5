# A Falcon chain is more than three times the device's hello, so the server has to stop and wait for a round trip.
# Choose the key exchange x25519-ml-kem-768: the hello grows to two datagrams, and the wait is gone.
name: QUIC's amplification limit
protocol:
  type: quic
  keyExchange: x25519
  signature: falcon-512
link: satellite
device: esp32
server: x86-server
