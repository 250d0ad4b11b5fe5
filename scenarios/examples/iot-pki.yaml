# Two devices shake hands with TLS 1.2, and each stops to ask a blockchain node about the other's certificate.
# The second connection resumes the session and asks nobody.
name: IoT-PKI with a blockchain node
link: { profile: custom, delay: 50 ms, rate: 10 Mbit/s }
device: esp32
server: esp32
protocol: iot-pki
traffic: { connections: 2, interval: 1 min, request: 100 B, response: 100 B }
