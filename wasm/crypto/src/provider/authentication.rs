//! Signing a handshake, and checking the peer's chain and signature.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, TrustAnchor, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::{CertifiedKey, Signer, SingleCertAndKey};
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, PeerIncompatible, PeerMisbehaved, SignatureAlgorithm,
};

use crate::certificate::{self, Peer};
use crate::signature::{Padding, SigningKey};
use crate::{Error, SignatureScheme, context};

/// What a client or a server presents. The key need not be the leaf's: that is for the peer to find out.
pub fn certified_key(certificates: &[CertificateDer<'static>], key: &Arc<SigningKey>) -> Arc<SingleCertAndKey> {
    Arc::new(CertifiedKey::new(certificates.into(), Arc::new(HandshakeKey(key.clone()))).into())
}

#[derive(Clone, Debug)]
struct HandshakeKey(Arc<SigningKey>);

impl rustls::sign::SigningKey for HandshakeKey {
    fn choose_scheme(&self, offered: &[rustls::SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&self.scheme()).then(|| Box::new(self.clone()) as Box<dyn Signer>)
    }

    /// Only TLS 1.2's suites depend on it.
    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::Unknown(0)
    }
}

impl Signer for HandshakeKey {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rustls::Error> {
        Ok(self.0.sign(Padding::Pss, message, "handshake signature"))
    }

    fn scheme(&self) -> rustls::SignatureScheme {
        self.0.scheme().code_point().into()
    }
}

/// Accepts a server or a client whose chain leads to `root` and who signs with `scheme`.
#[derive(Debug)]
pub struct Verifier {
    pub root: TrustAnchor<'static>,
    pub scheme: SignatureScheme,
}

impl Verifier {
    fn check_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        if u16::from(signed.scheme) != self.scheme.code_point() {
            return Err(PeerMisbehaved::SignedHandshakeWithUnadvertisedSigScheme.into());
        }
        certificate::verify_with_leaf(leaf, self.scheme, Padding::Pss, message, signed.signature()).map_err(refusal)?;
        Ok(HandshakeSignatureValid::assertion())
    }
}

fn refusal(error: Error) -> rustls::Error {
    rustls::Error::InvalidCertificate(match error {
        Error::UntrustedChain => CertificateError::UnknownIssuer,
        Error::BadSignature => CertificateError::BadSignature,
        _ => CertificateError::BadEncoding,
    })
}

/// The methods that rustls's two verifier traits have in common.
macro_rules! signature_methods {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer<'_>,
            _: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, rustls::Error> {
            Err(PeerIncompatible::Tls12NotOfferedOrEnabled.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            leaf: &CertificateDer<'_>,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, rustls::Error> {
            self.check_signature(message, leaf, signed)
        }

        fn supported_verify_schemes(&self) -> Vec<rustls::SignatureScheme> {
            [self.scheme.code_point().into()].into()
        }
    };
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let ServerName::DnsName(name) = name else { return Err(rustls::Error::UnsupportedNameType) };
        let peer = Peer::Server { name: name.as_ref() };
        certificate::verify_chain(leaf, intermediates, &self.root, peer, context::now()).map_err(refusal)?;
        Ok(ServerCertVerified::assertion())
    }

    signature_methods!();
}

impl ClientCertVerifier for Verifier {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        _now: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        certificate::verify_chain(leaf, intermediates, &self.root, Peer::Client, context::now()).map_err(refusal)?;
        Ok(ClientCertVerified::assertion())
    }

    signature_methods!();
}
