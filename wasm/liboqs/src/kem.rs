//! Key encapsulation.

use alloc::vec;
use alloc::vec::Vec;
use core::ffi::c_int;

use crate::{Generate, KeyPair, RandomSource, runtime};

pub type SharedSecret = [u8; 32];

pub struct Kem {
    public_bytes: usize,
    private_bytes: usize,
    ciphertext_bytes: usize,
    generate: Generate,
    encapsulate: unsafe extern "C" fn(*mut u8, *mut u8, *const u8) -> c_int,
    decapsulate: unsafe extern "C" fn(*mut u8, *const u8, *const u8) -> c_int,
}

macro_rules! kems {
    ($($name:ident = $prefix:literal, $public:literal, $private:literal, $ciphertext:literal;)+) => {$(
        pub static $name: Kem = {
            unsafe extern "C" {
                #[link_name = concat!($prefix, "_keypair")]
                fn generate(public: *mut u8, private: *mut u8) -> c_int;
                #[link_name = concat!($prefix, "_enc")]
                fn encapsulate(ciphertext: *mut u8, secret: *mut u8, public: *const u8) -> c_int;
                #[link_name = concat!($prefix, "_dec")]
                fn decapsulate(secret: *mut u8, ciphertext: *const u8, private: *const u8) -> c_int;
            }
            Kem { public_bytes: $public, private_bytes: $private, ciphertext_bytes: $ciphertext, generate, encapsulate, decapsulate }
        };
    )+};
}

// The prefix of the C functions, then the lengths of the public key, the private key and the ciphertext.
kems! {
    ML_KEM_512 = "PQCP_MLKEM_NATIVE_MLKEM512_C", 800, 1632, 768;
    ML_KEM_768 = "PQCP_MLKEM_NATIVE_MLKEM768_C", 1184, 2400, 1088;
    ML_KEM_1024 = "PQCP_MLKEM_NATIVE_MLKEM1024_C", 1568, 3168, 1568;
    KYBER_512 = "pqcrystals_kyber512_ref", 800, 1632, 768;
    KYBER_768 = "pqcrystals_kyber768_ref", 1184, 2400, 1088;
    KYBER_1024 = "pqcrystals_kyber1024_ref", 1568, 3168, 1568;
}

impl Kem {
    pub fn generate(&self, random: RandomSource) -> KeyPair {
        // SAFETY: the lengths are this parameter set's.
        unsafe { KeyPair::generate(self.generate, self.public_bytes, self.private_bytes, random) }
    }

    /// The ciphertext and the secret in it, or `None` for a malformed key.
    pub fn encapsulate(&self, public: &[u8], random: RandomSource) -> Option<(Vec<u8>, SharedSecret)> {
        let (mut ciphertext, mut secret) = (vec![0; self.ciphertext_bytes], [0; 32]);
        // SAFETY: the key's length is checked first, and the outputs have this parameter set's lengths.
        let done = public.len() == self.public_bytes
            && runtime::call(Some(random), || unsafe {
                (self.encapsulate)(ciphertext.as_mut_ptr(), secret.as_mut_ptr(), public.as_ptr())
            });
        done.then_some((ciphertext, secret))
    }

    /// `None` for malformed input. An altered ciphertext gives an unrelated secret instead (implicit rejection).
    pub fn decapsulate(&self, private: &[u8], ciphertext: &[u8]) -> Option<SharedSecret> {
        let mut secret = [0; 32];
        // SAFETY: both lengths are checked first.
        let done = (private.len(), ciphertext.len()) == (self.private_bytes, self.ciphertext_bytes)
            && runtime::call(None, || unsafe {
                (self.decapsulate)(secret.as_mut_ptr(), ciphertext.as_ptr(), private.as_ptr())
            });
        done.then_some(secret)
    }
}
