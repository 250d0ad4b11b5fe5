//! Portable seeded randomness, with a stream of its own for each run and component.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::Span;

/// What all of a run's streams derive from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seeds {
    pub seed: u64,
    pub repeat: u32,
}

impl Seeds {
    /// The stream of one component, such as `("link.loss", station)`. Drawing from it moves no other stream.
    pub fn stream(self, component: &str, index: u32) -> Random {
        const FNV_OFFSET: u128 = 0x6c62272e07bb014262b821756295c58d;
        const FNV_PRIME: u128 = 0x0000000001000000000000000000013b;
        let name = component.bytes().fold(FNV_OFFSET, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(FNV_PRIME));
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        key[8..12].copy_from_slice(&self.repeat.to_le_bytes());
        key[12..16].copy_from_slice(&index.to_le_bytes());
        key[16..].copy_from_slice(&name.to_le_bytes());
        Random::from_key(key)
    }
}

#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn from_key(key: [u8; 32]) -> Self {
        Self(ChaCha8Rng::from_seed(key))
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    /// Uniform in `0..bound`; 0 for a bound of 0.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// Uniform in `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        probability > 0.0 && self.unit() < probability
    }

    /// Uniform from zero up to `limit`.
    pub fn span(&mut self, limit: Span) -> Span {
        Span::nanos(self.below(limit.as_nanos()))
    }

    pub fn exponential(&mut self, mean: Span) -> Span {
        mean.scaled(-libm::log(1.0 - self.unit()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_repeat_component_and_index_each_give_another_stream() {
        let first = |seed, repeat, component, index| Seeds { seed, repeat }.stream(component, index).next_u64();
        let base = first(1, 0, "loss", 0);
        assert_eq!(base, first(1, 0, "loss", 0));
        for other in [first(2, 0, "loss", 0), first(1, 1, "loss", 0), first(1, 0, "jitter", 0), first(1, 0, "loss", 1)]
        {
            assert_ne!(base, other);
        }
    }
}
