# In the second connection the request travels with the hello, and the response is back after one round trip.
name: QUIC with 0-RTT
protocol:
  type: quic
  resumption: 0-rtt
link: 4g
device: esp32
server: x86-server
traffic:
  connections: 2
  request: 100 B
  response: 500 B
