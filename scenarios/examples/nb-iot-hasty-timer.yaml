# TCP's timer starts at 1 s, but waking and poor coverage take longer: nothing is lost, yet packets are sent again.
name: Needless retransmissions on NB-IoT
protocol: tls13
link:
  profile: nb-iot
  coverage: ce1
device: nrf52840
server: x86-server
traffic:
  request: 100 B
  response: 40 B
sweep:
  timers:
    Linux, 1 s: { tcp.synTimeout: 1 s }
    Patient, 20 s: { tcp.synTimeout: 20 s, tcp.initialRto: 20 s, tcp.minRto: 20 s }
