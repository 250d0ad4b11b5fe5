# Without TLS nothing proves who the broker is. The attacker answers the first sensor, learns its password and logs in
# with it. The second sensor is left alone.
name: Standing in the middle
protocol: { type: mqtt, security: none, subscribers: 0 }
link: { profile: custom, delay: 20 ms, rate: 10 Mbit/s }
devices: 2
attacker: middle
