# A NAT forgets an idle device after two minutes: pinging holds the connection open, and costs more than connecting again.
name: MQTT behind a forgetful NAT
protocol:
  type: mqtt
  security: ecdhe-psk
  qos: 1
link: { profile: 4g, natTimeout: 2 min }
device: nrf52840
traffic:
  messages: 3
  request: 152 B
  pause: 10 min
sweep:
  protocol.keepAlive: [0 s, 60 s, 110 s, 300 s]
