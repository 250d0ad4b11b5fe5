# QUPKIoT as published encrypts with Salsa20 and no tag, so the attacker rewrites a request without any key. Choose the
# hardened variant, and the packet is discarded and sent again.
name: Forging a command under Salsa20
protocol: { type: qupkiot, variant: published, dht: { nodes: 50 } }
link: { profile: custom, delay: 50 ms, rate: 10 Mbit/s }
device: esp32
attacker: { attack: forge, text: open the door }
