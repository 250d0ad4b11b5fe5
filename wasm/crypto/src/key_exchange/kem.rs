//! ML-KEM and Kyber.

use alloc::vec::Vec;

use crate::catalogue::share_bytes;
use crate::{Algorithm, Error, Mode, Operation, context, stand_in};

pub(super) struct KemKey {
    algorithm: Algorithm,
    public: Vec<u8>,
    private: Vec<u8>,
}

impl KemKey {
    pub(super) fn generate(algorithm: Algorithm) -> Result<Self, Error> {
        let (public, private) = match context::mode() {
            Mode::Real => real::generate(algorithm)?,
            Mode::Sized => (random_share(share_bytes(algorithm).0), Vec::new()),
        };
        context::meter(algorithm, Operation::Keygen, 0, "key share");
        super::keep(algorithm, "private key", &public, &private);
        Ok(Self { algorithm, public, private })
    }

    pub(super) fn public(&self) -> &[u8] {
        &self.public
    }

    pub(super) fn decapsulate(&self, ciphertext: &[u8]) -> Result<[u8; 32], Error> {
        context::meter(self.algorithm, Operation::Decapsulate, 0, "shared secret");
        let secret = match context::mode() {
            Mode::Real => real::decapsulate(self.algorithm, &self.private, ciphertext)?,
            Mode::Sized => stand_in::array(&[&self.public, ciphertext]),
        };
        super::keep(self.algorithm, "shared secret", ciphertext, &secret);
        Ok(secret)
    }
}

/// The ciphertext and the secret in it.
pub(super) fn encapsulate(algorithm: Algorithm, public: &[u8]) -> Result<(Vec<u8>, [u8; 32]), Error> {
    context::meter(algorithm, Operation::Encapsulate, 0, "shared secret");
    let (ciphertext, secret) = match context::mode() {
        Mode::Real => real::encapsulate(algorithm, public)?,
        Mode::Sized => {
            let ciphertext = random_share(share_bytes(algorithm).1);
            let secret = stand_in::array(&[public, &ciphertext]);
            (ciphertext, secret)
        }
    };
    super::keep(algorithm, "shared secret", &ciphertext, &secret);
    Ok((ciphertext, secret))
}

fn random_share(length: usize) -> Vec<u8> {
    stand_in::bytes(length, &[&context::random_bytes::<8>()])
}

#[cfg(feature = "post-quantum")]
mod real {
    use lab_liboqs::kem::{self, Kem};

    use super::*;

    fn library(algorithm: Algorithm) -> Result<&'static Kem, Error> {
        Ok(match algorithm {
            Algorithm::MlKem512 => &kem::ML_KEM_512,
            Algorithm::MlKem768 => &kem::ML_KEM_768,
            Algorithm::MlKem1024 => &kem::ML_KEM_1024,
            #[cfg(not(target_os = "none"))]
            Algorithm::Kyber512 => &kem::KYBER_512,
            #[cfg(not(target_os = "none"))]
            Algorithm::Kyber768 => &kem::KYBER_768,
            #[cfg(not(target_os = "none"))]
            Algorithm::Kyber1024 => &kem::KYBER_1024,
            _ => return Err(Error::Unsupported),
        })
    }

    pub fn generate(algorithm: Algorithm) -> Result<(Vec<u8>, Vec<u8>), Error> {
        let keys = library(algorithm)?.generate(context::fill_random);
        Ok((keys.public, keys.private))
    }

    pub fn encapsulate(algorithm: Algorithm, public: &[u8]) -> Result<(Vec<u8>, [u8; 32]), Error> {
        library(algorithm)?.encapsulate(public, context::fill_random).ok_or(Error::BadShare)
    }

    pub fn decapsulate(algorithm: Algorithm, private: &[u8], ciphertext: &[u8]) -> Result<[u8; 32], Error> {
        library(algorithm)?.decapsulate(private, ciphertext).ok_or(Error::BadShare)
    }
}

#[cfg(not(feature = "post-quantum"))]
mod real {
    use super::*;

    pub fn generate(_: Algorithm) -> Result<(Vec<u8>, Vec<u8>), Error> {
        Err(Error::Unsupported)
    }

    pub fn encapsulate(_: Algorithm, _: &[u8]) -> Result<(Vec<u8>, [u8; 32]), Error> {
        Err(Error::Unsupported)
    }

    pub fn decapsulate(_: Algorithm, _: &[u8], _: &[u8]) -> Result<[u8; 32], Error> {
        Err(Error::Unsupported)
    }
}
