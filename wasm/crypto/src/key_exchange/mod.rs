//! Every key exchange in the shape of a KEM: the initiator offers a share, the responder replies with one, and both
//! have the secret. A hybrid joins the shares and the secrets of its parts.

mod diffie_hellman;
mod kem;

use alloc::vec::Vec;

pub use diffie_hellman::{Curve, DhKey};
use kem::KemKey;

use crate::catalogue::share_bytes;
use crate::{Algorithm, Error, KeyExchange, context};

/// The initiator's side, waiting for the reply.
pub struct Offer {
    exchange: KeyExchange,
    keys: Vec<PartKey>,
    share: Vec<u8>,
}

enum PartKey {
    Dh(DhKey),
    Kem(KemKey),
}

pub struct Reply {
    pub share: Vec<u8>,
    pub secret: Vec<u8>,
}

impl Offer {
    pub fn new(exchange: KeyExchange) -> Result<Self, Error> {
        let mut offer = Self { exchange, keys: Vec::new(), share: Vec::with_capacity(exchange.offer_bytes()) };
        for &part in exchange.parts() {
            let key = match Curve::of(part) {
                Some(curve) => PartKey::Dh(DhKey::generate(curve)),
                None => PartKey::Kem(KemKey::generate(part)?),
            };
            offer.share.extend_from_slice(match &key {
                PartKey::Dh(key) => key.public(),
                PartKey::Kem(key) => key.public(),
            });
            offer.keys.push(key);
        }
        Ok(offer)
    }

    pub fn exchange(&self) -> KeyExchange {
        self.exchange
    }

    pub fn share(&self) -> &[u8] {
        &self.share
    }

    /// The shared secret.
    pub fn finish(self, mut reply: &[u8]) -> Result<Vec<u8>, Error> {
        if reply.len() != self.exchange.reply_bytes() {
            return Err(Error::BadShare);
        }
        let mut secret = Vec::new();
        for (&part, key) in self.exchange.parts().iter().zip(&self.keys) {
            let share = reply.split_off(..share_bytes(part).1).ok_or(Error::BadShare)?;
            secret.extend(match key {
                PartKey::Dh(key) => key.agree(share)?,
                PartKey::Kem(key) => key.decapsulate(share)?,
            });
        }
        Ok(secret)
    }
}

/// The responder's side.
pub fn reply(exchange: KeyExchange, mut offer: &[u8]) -> Result<Reply, Error> {
    if offer.len() != exchange.offer_bytes() {
        return Err(Error::BadShare);
    }
    let mut reply = Reply { share: Vec::with_capacity(exchange.reply_bytes()), secret: Vec::new() };
    for &part in exchange.parts() {
        let share = offer.split_off(..share_bytes(part).0).ok_or(Error::BadShare)?;
        if let Some(curve) = Curve::of(part) {
            let key = DhKey::generate(curve);
            reply.secret.extend(key.agree(share)?);
            reply.share.extend_from_slice(key.public());
        } else {
            let (ciphertext, secret) = kem::encapsulate(part, share)?;
            reply.secret.extend(secret);
            reply.share.extend(ciphertext);
        }
    }
    Ok(reply)
}

/// Keeps a secret under a label such as `x25519 private key`.
fn keep(algorithm: Algorithm, what: &str, public: &[u8], value: &[u8]) {
    if context::keeps_secrets() {
        context::keep_secret(alloc::format!("{} {what}", algorithm.id()), public, value);
    }
}
