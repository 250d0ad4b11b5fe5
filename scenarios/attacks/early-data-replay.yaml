# The second connection sends its request as 0-RTT data. A copy that arrives first uses the ticket up, the device sends
# the request again, and the server acts on it twice.
name: Replaying 0-RTT data
protocol: { type: tls13, keyExchange: x25519, signature: ecdsa-p256, resumption: 0-rtt }
link: { profile: custom, delay: 50 ms, rate: 10 Mbit/s }
traffic: { connections: 2, interval: 1 min }
attacker: { attack: replay, timing: overtaking }
