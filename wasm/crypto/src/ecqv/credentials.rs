//! Certificates and fixed Diffie-Hellman, metered and in both modes. Both kinds of certificate begin with a point.
//!
//! In sized mode a point is any first half followed by its checksum, so that both modes refuse the same alterations.

use alloc::format;
use alloc::vec::Vec;

use super::arithmetic::{Group, Residue};
use super::{Curve, ecdsa, implicit};
use crate::hash::compressed_bytes;
use crate::{Error, Mode, Operation, context, stand_in};

/// An EUI-64.
pub type Identity = [u8; 8];

#[derive(Clone)]
struct KeyPair {
    private: Residue,
    public: Vec<u8>,
}

impl KeyPair {
    fn generate(curve: Curve) -> Self {
        let group = Group::of(curve);
        let private = group.random_scalar();
        let public = match context::mode() {
            Mode::Real => group.public_key(&private),
            Mode::Sized => sized_point(curve, &[&group.encode_scalar(&private)]),
        };
        Self { private, public }
    }
}

fn sized_point(curve: Curve, values: &[&[u8]]) -> Vec<u8> {
    let x = stand_in::bytes(curve.point_bytes() / 2, values);
    [&x[..], &stand_in::bytes(x.len(), &[&x])].concat()
}

fn is_point(curve: Curve, bytes: &[u8]) -> bool {
    let (x, y) = bytes.split_at(bytes.len() / 2);
    match context::mode() {
        Mode::Real => Group::of(curve).decode(bytes).is_some(),
        Mode::Sized => bytes.len() == curve.point_bytes() && y == stand_in::bytes(x.len(), &[x]),
    }
}

/// Issues certificates before the network is deployed, so none of its work is metered.
pub struct Authority {
    curve: Curve,
    key: KeyPair,
}

impl Authority {
    pub fn generate(curve: Curve) -> Self {
        Self { curve, key: KeyPair::generate(curve) }
    }

    pub fn trust_anchor(&self) -> TrustAnchor {
        TrustAnchor { curve: self.curve, public: self.key.public.clone() }
    }

    /// The certificate is the reconstruction point alone; it is hashed together with the identity.
    pub fn issue_implicit(&self, identity: &Identity) -> Credential {
        let (curve, group) = (self.curve, Group::of(self.curve));
        let mut request = KeyPair::generate(curve);
        if context::mode() == Mode::Sized {
            let public = sized_point(curve, &[&request.public, identity, &self.key.public]);
            return Credential { curve, certificate: core::mem::replace(&mut request.public, public), key: request };
        }
        let k = group.random_scalar();
        let point = group.decode(&request.public).map(|r_u| implicit::reconstruction_point(group, &r_u, &k));
        let Some(certificate) = point.and_then(|point| group.encode(&point)) else {
            return self.issue_implicit(identity);
        };
        let e = implicit::hash(group, &[&certificate[..], identity].concat());
        let private = implicit::private_key(&e, &request.private, &implicit::contribution(&e, &k, &self.key.private));
        Credential { curve, certificate, key: KeyPair { private, public: group.public_key(&private) } }
    }

    /// The public key, the identity, zeros in place of X.509's other fields, and a signature: at least `size` bytes.
    pub fn issue_explicit(&self, identity: &Identity, size: usize) -> Credential {
        let (curve, group) = (self.curve, Group::of(self.curve));
        let key = KeyPair::generate(curve);
        let mut signed = [&key.public[..], identity].concat();
        signed.resize(signed.len().max(size.saturating_sub(2 * group.scalar_bytes())), 0);
        let signature = match context::mode() {
            Mode::Real => ecdsa::sign(group, &self.key.private, &group.random_scalar(), &signed).unwrap_or_default(),
            Mode::Sized => stand_in::bytes(2 * group.scalar_bytes(), &[&self.key.public, &signed]),
        };
        Credential { curve, certificate: [signed, signature].concat(), key }
    }
}

/// The authority's public key.
#[derive(Clone)]
pub struct TrustAnchor {
    curve: Curve,
    public: Vec<u8>,
}

impl TrustAnchor {
    pub fn new(curve: Curve, public: Vec<u8>) -> Self {
        Self { curve, public }
    }

    pub fn public(&self) -> &[u8] {
        &self.public
    }

    /// The public key of an implicit certificate. Any point gives some key: only its use shows who holds it.
    pub fn reconstruct(&self, certificate: &[u8], identity: &Identity) -> Result<Vec<u8>, Error> {
        let (curve, group) = (self.curve, Group::of(self.curve));
        if !is_point(curve, certificate) {
            return Err(Error::BadCertificate);
        }
        let hashed = [certificate, identity].concat();
        context::meter(curve.hash(), Operation::Hash, compressed_bytes(hashed.len()), "H(P, I)");
        context::meter(curve.algorithm(), Operation::Multiply, 0, "H(P, I) × P");
        context::meter(curve.algorithm(), Operation::Add, 0, "add the authority's key");
        if context::mode() == Mode::Sized {
            return Ok(sized_point(curve, &[certificate, identity, &self.public]));
        }
        let points = group.decode(certificate).zip(group.decode(&self.public));
        let key = points.map(|(p_u, q_ca)| implicit::public_key(group, &implicit::hash(group, &hashed), &p_u, &q_ca));
        key.and_then(|key| group.encode(&key)).ok_or(Error::BadCertificate)
    }

    /// The public key of an explicit certificate.
    pub fn verify(&self, certificate: &[u8], identity: &Identity) -> Result<Vec<u8>, Error> {
        const LABEL: &str = "check the certificate's signature";
        let (curve, group) = (self.curve, Group::of(self.curve));
        let (signed, signature) = certificate.split_at(certificate.len().saturating_sub(2 * group.scalar_bytes()));
        let (public, rest) = signed.split_at_checked(curve.point_bytes()).ok_or(Error::BadCertificate)?;
        if !is_point(curve, public) || !rest.starts_with(identity) {
            return Err(Error::BadCertificate);
        }
        context::meter(curve.hash(), Operation::Hash, compressed_bytes(signed.len()), LABEL);
        for operation in [Operation::Multiply, Operation::Multiply, Operation::Add] {
            context::meter(curve.algorithm(), operation, 0, LABEL);
        }
        let is_signed = match context::mode() {
            Mode::Real => group.decode(&self.public).is_some_and(|q| ecdsa::verify(group, &q, signed, signature)),
            Mode::Sized => signature == stand_in::bytes(signature.len(), &[&self.public, signed]),
        };
        if is_signed { Ok(public.into()) } else { Err(Error::BadSignature) }
    }
}

/// A certificate with its private key.
#[derive(Clone)]
pub struct Credential {
    curve: Curve,
    certificate: Vec<u8>,
    key: KeyPair,
}

impl Credential {
    /// The real credential whose [`certificate`](Self::certificate) and [`private`](Self::private) these are.
    pub fn from_parts(curve: Curve, certificate: Vec<u8>, private: &[u8]) -> Option<Self> {
        let group = Group::of(curve);
        let private = group.decode_scalar(private).filter(|_| certificate.len() >= curve.point_bytes())?;
        Some(Self { curve, certificate, key: KeyPair { private, public: group.public_key(&private) } })
    }

    /// For handing the key to a board.
    pub fn private(&self) -> Vec<u8> {
        Group::of(self.curve).encode_scalar(&self.key.private)
    }

    pub fn certificate(&self) -> &[u8] {
        &self.certificate
    }

    /// The shared secret with the holder of a public key. The same two parties always get the same one.
    pub fn agree(&self, peer: &[u8]) -> Result<Vec<u8>, Error> {
        let (curve, group, KeyPair { private, public }) = (self.curve, Group::of(self.curve), &self.key);
        context::meter(curve.algorithm(), Operation::Agree, 0, "shared secret");
        if context::keeps_secrets() {
            context::keep_secret(format!("ecqv {} private key", curve.id()), public, &group.encode_scalar(private));
        }
        match context::mode() {
            Mode::Real => group.decode(peer).and_then(|peer| group.x_of(&group.multiply(private, &peer))),
            Mode::Sized => Some(stand_in::bytes(curve.point_bytes() / 2, &[peer.min(public), peer.max(public)])),
        }
        .ok_or(Error::BadShare)
    }

    /// The same key, with another point of the curve in the certificate.
    #[must_use]
    pub fn with_altered_certificate(mut self) -> Self {
        let group = Group::of(self.curve);
        let point = &mut self.certificate[..self.curve.point_bytes()];
        let other = match context::mode() {
            Mode::Real => group.decode(point).and_then(|point| group.encode(&point.negated())),
            Mode::Sized => Some(sized_point(self.curve, &[point])),
        };
        point.iter_mut().zip(other.into_iter().flatten()).for_each(|(byte, other)| *byte = other);
        self
    }

    /// The same certificate, in the hands of someone who has another key.
    #[must_use]
    pub fn with_another_key(self) -> Self {
        Self { key: KeyPair::generate(self.curve), ..self }
    }
}

#[cfg(test)]
mod tests {
    use lab_base::Random;

    use super::*;
    use crate::context::Context;

    const HOLDER: Identity = [1; 8];
    const OTHER: Identity = [2; 8];

    fn in_both_modes(test: impl Fn(Authority)) {
        for mode in [Mode::Real, Mode::Sized] {
            let mut context = Context::new(Random::from_key([7; 32]), mode, false);
            context::enter(&mut context, || test(Authority::generate(Curve::Secp160r1)));
        }
    }

    #[test]
    fn an_implicit_certificate_gives_the_holders_key_only_unaltered_and_under_its_name() {
        in_both_modes(|authority| {
            let (anchor, credential) = (authority.trust_anchor(), authority.issue_implicit(&HOLDER));
            let (public, mut certificate) = (credential.key.public.clone(), credential.certificate.clone());
            assert_eq!(anchor.reconstruct(&certificate, &HOLDER).unwrap(), public);
            assert_ne!(anchor.reconstruct(&certificate, &OTHER).unwrap(), public);
            assert_ne!(
                anchor.reconstruct(credential.with_altered_certificate().certificate(), &HOLDER).unwrap(),
                public
            );
            certificate[39] ^= 1;
            assert_eq!(anchor.reconstruct(&certificate, &HOLDER), Err(Error::BadCertificate));
        });
    }

    #[test]
    fn an_explicit_certificate_is_checked_at_once() {
        in_both_modes(|authority| {
            let (anchor, credential) = (authority.trust_anchor(), authority.issue_explicit(&HOLDER, 864));
            assert_eq!(credential.certificate.len(), 864);
            assert_eq!(anchor.verify(&credential.certificate, &HOLDER).unwrap(), credential.key.public);
            assert_eq!(anchor.verify(&credential.certificate, &OTHER), Err(Error::BadCertificate));
            assert_eq!(anchor.verify(&credential.certificate[..30], &HOLDER), Err(Error::BadCertificate));
            assert_eq!(
                anchor.verify(credential.with_altered_certificate().certificate(), &HOLDER),
                Err(Error::BadSignature)
            );
        });
    }
}
