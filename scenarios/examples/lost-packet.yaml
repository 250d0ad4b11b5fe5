# The ClientHello is lost, and nothing happens until a timer runs out; click any packet to drop it or let it through.
name: A lost packet
protocol:
  type: tls13
link:
  profile: 4g
  drop: [4]
device: esp32
server: x86-server
