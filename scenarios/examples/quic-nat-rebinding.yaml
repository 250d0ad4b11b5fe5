# While the device sleeps between two messages, the NAT forgets it. QUIC goes on from a new port, known by its
# connection ID; choose TLS 1.3, and the device has to connect and shake hands again.
name: QUIC outlives a NAT mapping
protocol:
  type: quic
link:
  profile: 4g
  natTimeout: 2 min
device: esp32
server: x86-server
traffic:
  messages: 2
  pause: 10 min
  request: 100 B
  response: 500 B
