//! Path validation by rustls-webpki, with metered signature checks.

use core::slice;

use lab_base::Time;
use rustls::pki_types::{AlgorithmIdentifier, InvalidSignature, ServerName, SignatureVerificationAlgorithm};
use webpki::{EndEntityCert, KeyUsage};

use super::encoding::identifiers;
use super::{CertificateDer, TrustAnchor, unix_time};
use crate::signature::{self, Padding};
use crate::{Error, SignatureScheme};

/// Whom a chain must be for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peer<'a> {
    Server { name: &'a str },
    Client,
}

/// Trusts a root certificate that was made elsewhere.
pub fn trust_anchor(root: &CertificateDer<'_>) -> Result<TrustAnchor<'static>, Error> {
    webpki::anchor_from_trusted_cert(root).map(|anchor| anchor.to_owned()).map_err(|_| Error::BadCertificate)
}

pub fn verify_chain(
    leaf: &CertificateDer<'_>,
    intermediates: &[CertificateDer<'_>],
    root: &TrustAnchor<'_>,
    peer: Peer<'_>,
    now: Time,
) -> Result<(), Error> {
    const SCHEMES: usize = SignatureScheme::ALL.len();
    let checks: [Check; SCHEMES] = core::array::from_fn(|index| Check {
        scheme: SignatureScheme::ALL[index],
        padding: Padding::Pkcs1,
        label: "certificate",
    });
    let checks = checks.each_ref().map(|check| check as &dyn SignatureVerificationAlgorithm);
    let usage = if peer == Peer::Client { KeyUsage::client_auth() } else { KeyUsage::server_auth() };

    let leaf = EndEntityCert::try_from(leaf).map_err(|_| Error::BadCertificate)?;
    leaf.verify_for_usage(&checks, slice::from_ref(root), intermediates, unix_time(now), usage, None, None).map_err(
        |error| match error {
            webpki::Error::UnknownIssuer | webpki::Error::InvalidSignatureForPublicKey => Error::UntrustedChain,
            _ => Error::BadCertificate,
        },
    )?;
    let Peer::Server { name } = peer else { return Ok(()) };
    let name = ServerName::try_from(name).map_err(|_| Error::BadCertificate)?;
    leaf.verify_is_valid_for_subject_name(&name).map_err(|_| Error::BadCertificate)
}

/// Checks a handshake signature with the key in a certificate.
pub fn verify_with_leaf(
    leaf: &CertificateDer<'_>,
    scheme: SignatureScheme,
    padding: Padding,
    message: &[u8],
    signature: &[u8],
) -> Result<(), Error> {
    let leaf = EndEntityCert::try_from(leaf).map_err(|_| Error::BadCertificate)?;
    let check = Check { scheme, padding, label: "handshake signature" };
    leaf.verify_signature(&check, message, signature).map_err(|_| Error::BadSignature)
}

#[derive(Debug)]
struct Check {
    scheme: SignatureScheme,
    padding: Padding,
    label: &'static str,
}

impl SignatureVerificationAlgorithm for Check {
    fn verify_signature(&self, public: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        // RSA has one identifier for all sizes, and the size decides the cost.
        let scheme = match self.scheme {
            SignatureScheme::Rsa2048 | SignatureScheme::Rsa3072 => {
                let small = public.len() <= SignatureScheme::Rsa2048.public_key_bytes();
                if small { SignatureScheme::Rsa2048 } else { SignatureScheme::Rsa3072 }
            }
            other => other,
        };
        signature::verify(scheme, self.padding, public, message, signature, self.label).map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        identifiers(self.scheme).0
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        identifiers(self.scheme).1
    }
}
