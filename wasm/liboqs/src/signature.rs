//! Signatures.

use alloc::vec;
use alloc::vec::Vec;
use core::ffi::c_int;

use crate::{Generate, KeyPair, RandomSource, runtime};

pub struct Scheme {
    public_bytes: usize,
    private_bytes: usize,
    longest_signature: usize,
    generate: Generate,
    sign: unsafe fn(signature: *mut u8, length: *mut usize, message: &[u8], private: *const u8) -> c_int,
    verify: unsafe fn(signature: &[u8], message: &[u8], public: *const u8) -> c_int,
}

macro_rules! schemes {
    ($($name:ident = $prefix:literal, $public:literal, $private:literal, $longest:literal $(, $context:ident)?;)+) => {$(
        pub static $name: Scheme = {
            unsafe extern "C" {
                #[link_name = concat!($prefix, "_keypair")]
                fn generate(public: *mut u8, private: *mut u8) -> c_int;
                #[link_name = concat!($prefix, "_signature")]
                fn sign(signature: *mut u8, length: *mut usize, message: *const u8, message_length: usize,
                    $($context: *const u8, context_length: usize,)? private: *const u8) -> c_int;
                #[link_name = concat!($prefix, "_verify")]
                fn verify(signature: *const u8, length: usize, message: *const u8, message_length: usize,
                    $($context: *const u8, context_length: usize,)? public: *const u8) -> c_int;
            }
            Scheme {
                public_bytes: $public,
                private_bytes: $private,
                longest_signature: $longest,
                generate,
                // SAFETY: `Scheme`'s methods check the lengths. X.509 and TLS leave ML-DSA's context string empty.
                sign: |signature, length, message, private| unsafe {
                    $(let $context = [].as_ptr();)?
                    sign(signature, length, message.as_ptr(), message.len(), $($context, 0,)? private)
                },
                verify: |signature, message, public| unsafe {
                    $(let $context = [].as_ptr();)?
                    verify(signature.as_ptr(), signature.len(), message.as_ptr(), message.len(), $($context, 0,)? public)
                },
            }
        };
    )+};
}

// The prefix of the C functions; the lengths of the public key, the private key and the longest signature; and
// whether the functions take a context string.
schemes! {
    ML_DSA_44 = "pqcrystals_ml_dsa_44_ref", 1312, 2560, 2420, context;
    ML_DSA_65 = "pqcrystals_ml_dsa_65_ref", 1952, 4032, 3309, context;
    ML_DSA_87 = "pqcrystals_ml_dsa_87_ref", 2592, 4896, 4627, context;
    DILITHIUM_2 = "pqcrystals_dilithium2_ref", 1312, 2528, 2420;
    DILITHIUM_3 = "pqcrystals_dilithium3_ref", 1952, 4000, 3293;
    DILITHIUM_5 = "pqcrystals_dilithium5_ref", 2592, 4864, 4595;
    FALCON_512 = "PQCLEAN_FALCON512_CLEAN_crypto_sign", 897, 1281, 752;
    FALCON_1024 = "PQCLEAN_FALCON1024_CLEAN_crypto_sign", 1793, 2305, 1462;
    SPHINCS_SHA2_128S = "PQCLEAN_SPHINCSSHA2128SSIMPLE_CLEAN_crypto_sign", 32, 64, 7856;
    SPHINCS_SHA2_128F = "PQCLEAN_SPHINCSSHA2128FSIMPLE_CLEAN_crypto_sign", 32, 64, 17088;
}

impl Scheme {
    pub fn generate(&self, random: RandomSource) -> KeyPair {
        // SAFETY: the lengths are this parameter set's.
        unsafe { KeyPair::generate(self.generate, self.public_bytes, self.private_bytes, random) }
    }

    /// `None` for a malformed key.
    pub fn sign(&self, private: &[u8], message: &[u8], random: RandomSource) -> Option<Vec<u8>> {
        let (mut signature, mut length) = (vec![0; self.longest_signature], 0);
        // SAFETY: the key's length is checked first, and the buffer holds the longest signature.
        let done = private.len() == self.private_bytes
            && runtime::call(Some(random), || unsafe {
                (self.sign)(signature.as_mut_ptr(), &raw mut length, message, private.as_ptr())
            });
        signature.truncate(length);
        done.then_some(signature)
    }

    pub fn verify(&self, public: &[u8], message: &[u8], signature: &[u8]) -> bool {
        // SAFETY: the key's length is checked first; the C code checks the signature's.
        public.len() == self.public_bytes
            && runtime::call(None, || unsafe { (self.verify)(signature, message, public.as_ptr()) })
    }
}
