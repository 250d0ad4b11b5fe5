# A sensor logs in to its broker without TLS, and someone on the path reads the password. Open the Attacker view to see
# it, then set the security to ECDHE-PSK.
name: Reading an MQTT password
protocol: { type: mqtt, security: none }
link: { profile: custom, delay: 20 ms, rate: 10 Mbit/s }
device: esp32
attacker: listen
