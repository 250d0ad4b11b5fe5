//! The primitives of ECQV key management: secp160r1, implicit certificates, CCM*, CBC-MAC and MGF1.

mod arithmetic;
mod ccm_star;
mod credentials;
mod ecdsa;
mod implicit;
mod symmetric;

use alloc::vec::Vec;

use lab_base::terms;
use sha2::Digest;

pub use self::arithmetic::Group;
pub use self::ccm_star::SecurityLevel;
pub use self::credentials::{Authority, Credential, Identity, TrustAnchor};
pub use self::symmetric::{Block, cbc_mac, mgf1};
use crate::Algorithm;

terms! {
    /// Each curve goes with the hash of its size.
    pub enum Curve {
        Secp160r1 = ("secp160r1", "secp160r1", "The paper's curve, with SHA-1. Its 80 bits of security are too few today."),
        P256 = ("p256", "P-256", "NIST P-256, with SHA-256.", "secp256r1"),
    }
}

impl Curve {
    /// A point is its two coordinates, so that reading it takes no square root.
    pub const fn point_bytes(self) -> usize {
        match self {
            Self::Secp160r1 => 40,
            Self::P256 => 64,
        }
    }

    const fn algorithm(self) -> Algorithm {
        match self {
            Self::Secp160r1 => Algorithm::Secp160r1,
            Self::P256 => Algorithm::P256,
        }
    }

    const fn hash(self) -> Algorithm {
        match self {
            Self::Secp160r1 => Algorithm::Sha1,
            Self::P256 => Algorithm::Sha256,
        }
    }

    const fn digest_bytes(self) -> usize {
        self.point_bytes() / 2
    }

    fn digest(self, message: &[u8]) -> Vec<u8> {
        match self {
            Self::Secp160r1 => sha1::Sha1::digest(message).to_vec(),
            Self::P256 => sha2::Sha256::digest(message).to_vec(),
        }
    }
}
