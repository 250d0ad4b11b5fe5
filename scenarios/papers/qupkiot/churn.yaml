# Nodes leave and newcomers take their places, for four hours. A record is lost if all its holders leave before one of
# them republishes it, which they do every hour. Every connection here looks up both keys afresh.
name: Look-ups under churn
repeat: 6
devices: 10
link: { profile: custom, delay: 50 ms, rate: 10 Mbit/s }
device: x86-server
server: x86-server
protocol:
  type: qupkiot
  resumption: none
  keyCache: 0 s
  dht: { nodes: 100 }
traffic: { connections: 8, interval: 30 min, startSpread: 30 min }
crypto: sized
sweep:
  protocol.dht.churn.session: [4 h, 1 h, 30 min]
