//! liboqs 0.13.0 behind a safe wrapper: ML-KEM, ML-DSA, and round 3 of Kyber, Dilithium, Falcon and SPHINCS+.
//!
//! Every call that needs randomness takes the function to draw it from, so results repeat. For a chip, only
//! ML-KEM and ML-DSA are compiled.

#![cfg_attr(target_os = "none", no_std)]
#![allow(unsafe_code, reason = "the one crate that calls C")]

extern crate alloc;

pub mod kem;
#[cfg(test)]
mod known_answers;
mod runtime;
pub mod signature;

use alloc::vec;
use alloc::vec::Vec;

/// Fills a buffer with random bytes.
pub type RandomSource = fn(&mut [u8]);

pub struct KeyPair {
    pub public: Vec<u8>,
    pub private: Vec<u8>,
}

type Generate = unsafe extern "C" fn(public: *mut u8, private: *mut u8) -> core::ffi::c_int;

impl KeyPair {
    /// # Safety
    /// The lengths must be those of the keys that `generate` writes.
    unsafe fn generate(generate: Generate, public_bytes: usize, private_bytes: usize, random: RandomSource) -> Self {
        let mut keys = Self { public: vec![0; public_bytes], private: vec![0; private_bytes] };
        // SAFETY: the caller vouches for the lengths.
        let made =
            runtime::call(Some(random), || unsafe { generate(keys.public.as_mut_ptr(), keys.private.as_mut_ptr()) });
        assert!(made, "key generation takes no input that could be wrong");
        keys
    }
}
