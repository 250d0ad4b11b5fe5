# A mote's traffic is recorded, and later its key is stolen. ECQV's link keys follow from the long-term keys alone, so
# the whole recording opens. MQTT with ECDHE-PSK stays shut.
name: A key stolen afterwards
protocol: ecqv-kmp
attacker: { attack: listen, holds: long-term-keys }
