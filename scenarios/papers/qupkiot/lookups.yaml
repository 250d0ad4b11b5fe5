# Each tenfold growth of the DHT adds less than one hop, and so one round trip, to a look-up.
name: Look-ups from 16 to 10,000 nodes
repeat: 20
devices: 10
link: { profile: custom, delay: 50 ms, rate: 10 Mbit/s }
device: x86-server
server: x86-server
protocol: qupkiot
traffic: { startSpread: 1 min }
crypto: sized
sweep:
  protocol.dht.nodes: [16, 100, 1000, 10000]
