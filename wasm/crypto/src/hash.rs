//! SHA-256 and what is built on it: HMAC, HKDF and TLS 1.2's PRF. Each is metered as the bytes that it compresses.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Digest;
use xxhash_rust::xxh64::Xxh64;

use crate::{Algorithm, Mode, Operation, context, stand_in};

pub const OUTPUT_BYTES: usize = 32;
const BLOCK_BYTES: usize = 64;

pub type Output = [u8; OUTPUT_BYTES];

/// How much SHA-1 or SHA-256 compresses for a message, with its end marker and length (FIPS 180-4, 5.1.1).
pub const fn compressed_bytes(message_bytes: usize) -> usize {
    (message_bytes + 9).next_multiple_of(BLOCK_BYTES)
}

/// A running hash, such as a handshake's transcript.
#[derive(Clone)]
pub struct Sha256 {
    state: State,
    /// The bytes that do not yet fill a block.
    waiting: usize,
    label: &'static str,
}

#[derive(Clone)]
enum State {
    Real(sha2::Sha256),
    Sized(Xxh64),
}

impl State {
    fn new(mode: Mode) -> Self {
        match mode {
            Mode::Real => Self::Real(sha2::Sha256::new()),
            Mode::Sized => Self::Sized(Xxh64::new(0)),
        }
    }
}

impl Sha256 {
    pub fn new(label: &'static str) -> Self {
        Self { state: State::new(context::mode()), waiting: 0, label }
    }

    pub fn update(&mut self, bytes: &[u8]) {
        let total = self.waiting + bytes.len();
        self.waiting = total % BLOCK_BYTES;
        if total >= BLOCK_BYTES {
            context::meter(Algorithm::Sha256, Operation::Hash, total - self.waiting, self.label);
        }
        match &mut self.state {
            State::Real(hash) => hash.update(bytes),
            State::Sized(checksum) => checksum.update(bytes),
        }
    }

    /// The hash of everything so far. More may be added afterwards.
    pub fn finish(&self) -> Output {
        context::meter(Algorithm::Sha256, Operation::Hash, compressed_bytes(self.waiting), self.label);
        match &self.state {
            State::Real(hash) => hash.clone().finalize().into(),
            State::Sized(checksum) => stand_in::array(&[&checksum.digest().to_le_bytes()]),
        }
    }
}

pub fn sha256(message: &[u8], label: &'static str) -> Output {
    match context::mode() {
        Mode::Real => exact_sha256(message, label),
        Mode::Sized => {
            context::meter(Algorithm::Sha256, Operation::Hash, compressed_bytes(message.len()), label);
            stand_in::array(&[message])
        }
    }
}

/// Computed in both modes, for a value that steers the protocol, such as a node's identifier.
pub fn exact_sha256(message: &[u8], label: &'static str) -> Output {
    context::meter(Algorithm::Sha256, Operation::Hash, compressed_bytes(message.len()), label);
    sha2::Sha256::digest(message).into()
}

/// HMAC-SHA-256 (RFC 2104) of the parts, one after another.
pub fn hmac(key: &[u8], parts: &[&[u8]], label: &'static str) -> Output {
    keyed(Operation::Mac, key, &[parts], label)
}

/// HKDF-Extract (RFC 5869, 2.2).
pub fn hkdf_extract(salt: &[u8], input: &[u8], label: &'static str) -> Output {
    keyed(Operation::Derive, salt, &[&[input]], label)
}

/// HKDF-Expand (RFC 5869, 2.3), with `info` in parts.
///
/// # Panics
/// If `output` is longer than 255 hashes.
pub fn hkdf_expand(key: &[u8], info: &[&[u8]], output: &mut [u8], label: &'static str) {
    let mut block = [0; OUTPUT_BYTES];
    for (index, chunk) in output.chunks_mut(OUTPUT_BYTES).enumerate() {
        let counter = u8::try_from(index + 1).expect("HKDF gives at most 255 blocks");
        let previous = if index == 0 { &[][..] } else { &block };
        block = keyed(Operation::Derive, key, &[&[previous], info, &[&[counter]]], label);
        chunk.copy_from_slice(&block[..chunk.len()]);
    }
}

/// TLS 1.2's PRF with SHA-256 (RFC 5246, 5), with `seed` in parts.
pub fn tls12_prf(secret: &[u8], label: &'static str, seed: &[&[u8]], output: &mut [u8]) {
    let mut a: Option<Output> = None;
    for chunk in output.chunks_mut(OUTPUT_BYTES) {
        let next = match a {
            None => keyed(Operation::Derive, secret, &[&[label.as_bytes()], seed], label),
            Some(previous) => keyed(Operation::Derive, secret, &[&[&previous]], label),
        };
        let block = keyed(Operation::Derive, secret, &[&[&next, label.as_bytes()], seed], label);
        chunk.copy_from_slice(&block[..chunk.len()]);
        a = Some(next);
    }
}

fn keyed(operation: Operation, key: &[u8], groups: &[&[&[u8]]], label: &'static str) -> Output {
    let parts = || groups.iter().copied().flatten();
    let shortening = if key.len() > BLOCK_BYTES { compressed_bytes(key.len()) } else { 0 };
    let inner = compressed_bytes(BLOCK_BYTES + parts().map(|part| part.len()).sum::<usize>());
    let outer = compressed_bytes(BLOCK_BYTES + OUTPUT_BYTES);
    context::meter(Algorithm::Sha256, operation, shortening + inner + outer, label);
    match context::mode() {
        Mode::Real => {
            let mut mac = Hmac::<sha2::Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
            parts().for_each(|part| mac.update(part));
            mac.finalize().into_bytes().into()
        }
        Mode::Sized => {
            let mut checksum = Xxh64::new(stand_in::checksum(&[key]));
            parts().for_each(|part| checksum.update(part));
            stand_in::array(&[&checksum.digest().to_le_bytes()])
        }
    }
}
