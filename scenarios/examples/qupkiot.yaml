# Two devices fetch each other's keys from a DHT of 200 nodes, then shake hands in one round trip. The second connection
# shows a ticket and needs no look-up. In the DHT view, click a node to switch it off.
name: QUPKIoT over a Kademlia DHT
link: { profile: custom, delay: 50 ms, rate: 10 Mbit/s }
device: esp32
server: esp32
protocol:
  type: qupkiot
  variant: published
  dht: { nodes: 200, k: 4, alpha: 2 }
traffic: { connections: 2, interval: 1 min, request: 100 B, response: 100 B }
