# A devkit publishes a reading over WiFi with a pre-shared key. On the Board page a board plays the device.
name: A board’s MQTT with ECDHE-PSK
protocol:
  type: mqtt
  security: ecdhe-psk
  qos: 1
link: wifi
device: esp32-c3
traffic: { request: 100 B }
