# A sensor publishes two readings with a pre-shared key; the broker acknowledges each and passes it to a subscriber.
name: MQTT with a pre-shared key
protocol:
  type: mqtt
  security: ecdhe-psk
  qos: 1
link: wifi
device: esp32
traffic:
  messages: 2
  request: 152 B
