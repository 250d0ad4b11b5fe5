//! Every key exchange as a TLS group.

use alloc::boxed::Box;

use rustls::crypto::{ActiveKeyExchange, CompletedKeyExchange, SharedSecret, SupportedKxGroup};
use rustls::{NamedGroup, PeerMisbehaved};

use crate::key_exchange::{self, Offer};
use crate::{Error, KeyExchange};

pub(super) fn group(exchange: KeyExchange) -> &'static dyn SupportedKxGroup {
    &KeyExchange::ALL[exchange as usize]
}

fn refusal(error: Error) -> rustls::Error {
    match error {
        Error::BadShare => PeerMisbehaved::InvalidKeyShare.into(),
        other => rustls::Error::General(alloc::format!("{other}")),
    }
}

impl SupportedKxGroup for KeyExchange {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, rustls::Error> {
        Ok(Box::new(Offer::new(*self).map_err(refusal)?))
    }

    fn start_and_complete(&self, offer: &[u8]) -> Result<CompletedKeyExchange, rustls::Error> {
        let reply = key_exchange::reply(*self, offer).map_err(refusal)?;
        Ok(CompletedKeyExchange { group: self.name(), pub_key: reply.share, secret: reply.secret.into() })
    }

    fn name(&self) -> NamedGroup {
        self.code_point().into()
    }
}

impl ActiveKeyExchange for Offer {
    fn complete(self: Box<Self>, reply: &[u8]) -> Result<SharedSecret, rustls::Error> {
        self.finish(reply).map(SharedSecret::from).map_err(refusal)
    }

    fn pub_key(&self) -> &[u8] {
        self.share()
    }

    fn group(&self) -> NamedGroup {
        self.exchange().name()
    }
}
