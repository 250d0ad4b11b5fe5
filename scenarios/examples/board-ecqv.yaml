# A devkit and an ESP32-C6 coordinator agree on a link key with implicit certificates. On the Board page a board plays the device.
name: A board’s ECQV key management
protocol: ecqv-kmp
device: esp32-c3
server: esp32-c6
traffic: { request: 20 B }
