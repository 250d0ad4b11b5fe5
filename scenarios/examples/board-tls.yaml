# A devkit meets a server over 4G with ML-KEM-768 and an ECDSA chain. On the Board page a board plays the device.
name: A board’s TLS 1.3 with ML-KEM
protocol:
  type: tls13
  keyExchange: ml-kem-768
  signature: ecdsa-p256
link: 4g
device: esp32-c3
traffic: { request: 100 B, response: 200 B }
