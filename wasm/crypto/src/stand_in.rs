//! What [`Mode::Sized`](crate::Mode::Sized) sends in place of cryptographic output: a fast checksum of the inputs,
//! stretched to the right length. It notices mistakes and accidents. It keeps nothing secret.

use alloc::vec;
use alloc::vec::Vec;

use xxhash_rust::xxh64::xxh64;

/// A checksum of several values. It depends on where one ends and the next begins.
pub fn checksum(values: &[&[u8]]) -> u64 {
    values.iter().fold(0, |seed, value| xxh64(value, seed))
}

/// Stretches a checksum over `output`.
pub fn fill(checksum: u64, output: &mut [u8]) {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let (words, rest) = output.as_chunks_mut::<8>();
    let mut word = checksum;
    for chunk in words {
        *chunk = word.to_le_bytes();
        word = word.wrapping_add(GOLDEN_RATIO);
    }
    rest.copy_from_slice(&word.to_le_bytes()[..rest.len()]);
}

pub fn array<const N: usize>(values: &[&[u8]]) -> [u8; N] {
    let mut output = [0; N];
    fill(checksum(values), &mut output);
    output
}

pub fn bytes(length: usize, values: &[&[u8]]) -> Vec<u8> {
    let mut output = vec![0; length];
    fill(checksum(values), &mut output);
    output
}
