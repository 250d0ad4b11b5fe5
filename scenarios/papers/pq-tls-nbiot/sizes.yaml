# The thesis's Tables 2 and 3, with real keys, certificates and signatures.
version: 1
name: "Post-quantum TLS on NB-IoT: sizes"
crypto: real
device: ideal
server: ideal
protocol: { type: tls13, tickets: 2 }
link: nb-iot
sweep:
  suite:
    ECDHE + ECDSA: { protocol.keyExchange: x25519, protocol.signature: ecdsa-p256 }
    ECDHE + RSA: { protocol.keyExchange: x25519, protocol.signature: rsa-2048 }
    Kyber + ECDSA: { protocol.keyExchange: kyber-512, protocol.signature: ecdsa-p256 }
    Kyber + RSA: { protocol.keyExchange: kyber-512, protocol.signature: rsa-2048 }
    Kyber + Falcon: { protocol.keyExchange: kyber-512, protocol.signature: falcon-512 }
    Kyber + Dilithium: { protocol.keyExchange: kyber-512, protocol.signature: dilithium-3 }
    Kyber + SPHINCS+: { protocol.keyExchange: kyber-512, protocol.signature: sphincs-sha2-128s }
