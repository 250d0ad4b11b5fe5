//! Issuing a chain: a root, any intermediates and a leaf, all of one scheme.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use lab_base::Seeds;

use super::encoding::Entity;
use super::{CertificateDer, SERVER_NAME, TrustAnchor};
use crate::context::{self, Context};
use crate::signature::SigningKey;
use crate::{Error, Lock, Mode, SignatureScheme};

/// Whom a chain is for. Each has authorities of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Server,
    Client,
    /// Has the server's name, from a root that nobody trusts.
    Impostor,
}

impl Holder {
    /// The name at one level of the chain, counted from the root.
    fn name(self, level: usize, length: usize) -> String {
        let (leaf, authority) = match self {
            Self::Server => (SERVER_NAME, "Lab"),
            Self::Client => ("device.test", "Fleet"),
            Self::Impostor => (SERVER_NAME, "Bad"),
        };
        match level {
            0 => format!("{authority} Root"),
            _ if level == length => leaf.into(),
            _ => format!("{authority} CA {level}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Order {
    seed: u64,
    scheme: SignatureScheme,
    length: usize,
    mode: Mode,
    holder: Holder,
}

impl Order {
    /// Runs `work` in a context of its own, so that no host pays for it and no host's stream moves.
    fn in_factory<R>(self, work: impl FnOnce() -> R) -> R {
        let random = Seeds { seed: self.seed, repeat: 0 }.stream("certificates", self.holder as u32);
        context::enter(&mut Context::new(random, self.mode, false), work)
    }
}

#[derive(Debug)]
pub struct Chain {
    /// What the holder sends: the leaf, then its issuers. The root is not among them.
    pub certificates: Vec<CertificateDer<'static>>,
    /// The leaf's key.
    pub key: Arc<SigningKey>,
    pub root: TrustAnchor<'static>,
    /// The authority that signed the leaf, for a peer that has already verified it.
    pub issuer: TrustAnchor<'static>,
    root_key: SigningKey,
    order: Order,
}

/// The chains used last. RSA keys and SPHINCS+ signatures take seconds, and a sweep asks for them in every run.
static RECENT: Lock<VecDeque<Arc<Chain>>> = Lock::new(VecDeque::new());
const RECENT_LIMIT: usize = 32;

impl Chain {
    /// The chain of `length` certificates (at least one) that follows from the scenario's seed.
    pub fn issue(
        seed: u64,
        scheme: SignatureScheme,
        length: usize,
        mode: Mode,
        holder: Holder,
    ) -> Result<Arc<Self>, Error> {
        let order = Order { seed, scheme, length: length.max(1), mode, holder };
        let known = RECENT.with(|recent| recent.remove(recent.iter().position(|chain| chain.order == order)?));
        let chain = match known {
            Some(chain) => chain,
            None => Arc::new(order.in_factory(|| Self::make(order))?),
        };
        RECENT.with(|recent| {
            recent.push_front(chain.clone());
            recent.truncate(RECENT_LIMIT);
        });
        Ok(chain)
    }

    fn make(order: Order) -> Result<Self, Error> {
        let names: Vec<_> = (0..=order.length).map(|level| order.holder.name(level, order.length)).collect();
        let (root_key, key) = (SigningKey::generate(order.scheme)?, SigningKey::generate(order.scheme)?);
        let between: Vec<_> =
            (1..order.length).map(|_| SigningKey::generate(order.scheme)).collect::<Result<_, _>>()?;
        let keys = [&root_key].into_iter().chain(&between).chain([&key]);
        let entities: Vec<_> = (names.iter().zip(keys).enumerate())
            .map(|(level, (name, key))| Entity { name, key, is_authority: level < order.length })
            .collect();
        let certify = |level: usize| entities[level - 1].certify(entities[level], level as u8 + 1);
        Ok(Self {
            certificates: (1..=order.length).rev().map(certify).collect(),
            root: entities[0].anchor(),
            issuer: entities[order.length - 1].anchor(),
            key: Arc::new(key),
            root_key,
            order,
        })
    }

    /// The root as a self-signed certificate, for another program's trust store.
    pub fn root_certificate(&self) -> CertificateDer<'static> {
        let name = self.order.holder.name(0, self.order.length);
        let root = Entity { name: &name, key: &self.root_key, is_authority: true };
        self.order.in_factory(|| root.certify(root, 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_is_the_same_whether_or_not_it_was_remembered() {
        let issue = |seed| Chain::issue(seed, SignatureScheme::Ed25519, 2, Mode::Real, Holder::Server).unwrap();
        let first = issue(0);
        assert!(Arc::ptr_eq(&first, &issue(0)));
        for seed in 1..=RECENT_LIMIT as u64 {
            assert_ne!(issue(seed).certificates, first.certificates);
        }
        let again = issue(0);
        assert!(!Arc::ptr_eq(&first, &again));
        assert_eq!(first.certificates, again.certificates);
    }
}
