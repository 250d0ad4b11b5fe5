//! The primitives of ECQV key management: secp160r1, implicit certificates, CCM*, CBC-MAC and MGF1.
