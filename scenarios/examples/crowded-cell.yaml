# Five devices wake at once on one NB-IoT carrier; the Channel view shows who holds it and who waits.
name: A crowded NB-IoT cell
devices: 5
protocol:
  type: tls13
  keyExchange: ml-kem-512
  signature: falcon-512
link: nb-iot
device: nrf52840
server: x86-server
