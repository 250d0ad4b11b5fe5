# QUIC saves TCP's round trip, a Retry gives it back, and with loss QUIC can fall behind: it has not yet measured the
# path when its hello is lost.
name: When QUIC loses to TCP
repeat: 100
crypto: sized
protocol: quic
link:
  profile: custom
  delay: 100 ms
  rate: 1 Mbit/s
device: ideal
server: ideal
traffic:
  request: 100 B
  response: 500 B
sweep:
  link.loss: [0%, 5%, 10%, 20%]
  stack:
    QUIC: { protocol: { type: quic } }
    QUIC with Retry: { protocol: { type: quic, retry: true } }
    TLS over TCP: { protocol: { type: tls13 } }
