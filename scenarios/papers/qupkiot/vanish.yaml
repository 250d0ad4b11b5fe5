# A share of 1,000 nodes disappears at once, before any record has been republished. Each record was on eight nodes.
name: Look-ups after nodes vanish
repeat: 50
devices: 20
link: { profile: custom, delay: 50 ms, rate: 10 Mbit/s }
device: x86-server
server: x86-server
protocol:
  type: qupkiot
  dht: { nodes: 1000, k: 8, alpha: 3 }
traffic: { startSpread: 1 min }
crypto: sized
sweep:
  protocol.dht.vanish: [30%, 50%, 70%]
