//! 160-bit identifiers and the XOR metric.

use core::fmt;

use lab_base::Random;
use lab_crypto::hash;

/// Names a node, or the holder of a public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId {
    high: u128,
    low: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance(u128, u32);

impl NodeId {
    pub const BYTES: usize = 20;
    pub const BITS: usize = 8 * Self::BYTES;

    pub fn from_bytes(bytes: [u8; Self::BYTES]) -> Self {
        let [high @ .., a, b, c, d] = bytes;
        Self { high: u128::from_be_bytes(high), low: u32::from_be_bytes([a, b, c, d]) }
    }

    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        bytes[..16].copy_from_slice(&self.high.to_be_bytes());
        bytes[16..].copy_from_slice(&self.low.to_be_bytes());
        bytes
    }

    /// The first 160 bits of the name's SHA-256 hash.
    pub fn of_name(name: &str) -> Self {
        let digest = hash::exact_sha256(name.as_bytes(), "identifier");
        Self::from_bytes(core::array::from_fn(|index| digest[index]))
    }

    pub fn random(random: &mut Random) -> Self {
        let mut bytes = [0; Self::BYTES];
        random.fill(&mut bytes);
        Self::from_bytes(bytes)
    }

    pub fn distance(self, other: Self) -> Distance {
        Distance(self.high ^ other.high, self.low ^ other.low)
    }

    /// How many leading bits the two share, which is the number of the bucket that each has for the other.
    pub fn shared_bits(self, other: Self) -> usize {
        match self.distance(other) {
            Distance(0, low) => 128 + low.leading_zeros() as usize,
            Distance(high, _) => high.leading_zeros() as usize,
        }
    }

    /// Bit 0 is the most significant.
    pub fn bit(self, index: usize) -> bool {
        if index < 128 { self.high >> (127 - index) & 1 == 1 } else { self.low >> (159 - index) & 1 == 1 }
    }

    /// An identifier that shares exactly `bits` leading bits with this one.
    pub fn random_in_bucket(self, bits: usize, random: &mut Random) -> Self {
        let mut distance = Self::random(random).to_bytes();
        distance[..bits / 8].fill(0);
        let first = 0x80 >> (bits % 8);
        distance[bits / 8] = first | distance[bits / 8] & (first - 1);
        let Distance(high, low) = self.distance(Self::from_bytes(distance));
        Self { high, low }
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}{:08x}", self.high, self.low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_identifier_drawn_for_a_bucket_falls_into_it() {
        let mut random = Random::from_key([1; 32]);
        let own = NodeId::random(&mut random);
        for bits in 0..NodeId::BITS {
            let other = own.random_in_bucket(bits, &mut random);
            assert_eq!(own.shared_bits(other), bits);
            assert_ne!(own.bit(bits), other.bit(bits));
        }
    }

    #[test]
    fn a_name_is_hashed_as_in_fips_180() {
        assert_eq!(NodeId::of_name("abc").to_string(), "ba7816bf8f01cfea414140de5dae2223b00361a3");
    }
}
