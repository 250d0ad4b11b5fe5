# After a 400-byte report the receiver stays on until the network's timer runs out, unless the device says it is done.
name: Release assistance on NB-IoT
repeat: 10
protocol:
  type: flights
  sizes: [400, 40]
  transport: udp
link: nb-iot
device: nrf52840
traffic:
  interval: 1 h
sweep:
  link.releaseAssistance: [true, false]
