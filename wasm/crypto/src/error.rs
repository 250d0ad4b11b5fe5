//! Why a primitive refused.

use core::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// A public key or ciphertext has the wrong length, or is no valid value.
    BadShare,
    BadSignature,
    /// A ciphertext was altered, or was made under another key.
    BadTag,
    /// A certificate is malformed, out of date or for another name.
    BadCertificate,
    /// No path leads from a certificate to the trusted root.
    UntrustedChain,
    /// This build leaves the algorithm out.
    Unsupported,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::BadShare => "the peer's key share is not valid",
            Self::BadSignature => "the signature does not match",
            Self::BadTag => "the ciphertext fails its integrity check",
            Self::BadCertificate => "the certificate is malformed, out of date or for another name",
            Self::UntrustedChain => "the certificate chain does not lead to the trusted root",
            Self::Unsupported => "this build leaves the algorithm out",
        })
    }
}

impl core::error::Error for Error {}
