# A TLS connection is recorded today, and a quantum computer later finds its X25519 keys. Change the key exchange to
# X25519MLKEM768, and the same keys no longer open it.
name: Record now, decrypt later
protocol: { type: tls13, keyExchange: x25519, signature: ecdsa-p256 }
link: { profile: custom, delay: 20 ms, rate: 10 Mbit/s }
device: esp32
attacker: { attack: listen, holds: classical-keys }
