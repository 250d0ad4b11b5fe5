//! How packets are protected after the Initial ones.

use bytes::BytesMut;
use lab_crypto::provider::quic::CHACHA20_POLY1305;
use lab_crypto::{aead, salsa};
use quinn_proto::Side;
use quinn_proto::crypto::{CryptoError, HeaderKey, KeyPair, Keys, PacketKey};

use super::message::Nonce;
use super::schedule::{Schedule, Secret, expand};
use crate::quic::keys;

/// The packets of one direction. The hardened variant follows RFC 9001, section 5, with labels of its own.
#[derive(Clone, Copy)]
pub enum Direction {
    Salsa { key: Secret, iv: Nonce },
    ChaCha { secret: Secret },
}

impl Direction {
    pub fn new(schedule: &Schedule, label: &'static str) -> Self {
        match *schedule {
            Schedule::Published { key, iv } => Self::Salsa { key, iv },
            Schedule::Hardened { secret } => Self::ChaCha { secret: expand(&secret, label) },
        }
    }

    pub fn pair(schedule: &Schedule, side: Side) -> KeyPair<Self> {
        let (device, server) = (Self::new(schedule, "device data"), Self::new(schedule, "server data"));
        let (local, remote) = if side.is_client() { (device, server) } else { (server, device) };
        KeyPair { local, remote }
    }

    /// After a key update. The paper has none, so its key stays.
    pub fn next(&self) -> Self {
        match self {
            Self::Salsa { .. } => *self,
            Self::ChaCha { secret } => Self::ChaCha { secret: expand(secret, "update") },
        }
    }

    pub fn packet_key(&self) -> Box<dyn PacketKey> {
        match *self {
            Self::Salsa { key, iv } => Box::new(Untagged(Some((key, iv)))),
            Self::ChaCha { secret } => {
                let (key, iv): (Secret, aead::Nonce) = (expand(&secret, "key"), expand(&secret, "iv"));
                keys::packet_key(chacha().packet_key(key.into(), iv.into()))
            }
        }
    }

    pub fn header_key(&self) -> Box<dyn HeaderKey> {
        match self {
            Self::Salsa { .. } => Box::new(ClearHeader),
            Self::ChaCha { secret } => {
                keys::header_key(chacha().header_protection_key(expand::<32>(secret, "header").into()))
            }
        }
    }
}

fn chacha() -> &'static dyn rustls::quic::Algorithm {
    CHACHA20_POLY1305.expect("the provider protects QUIC packets")
}

pub fn data_keys(pair: &KeyPair<Direction>) -> Keys {
    Keys {
        header: KeyPair { local: pair.local.header_key(), remote: pair.remote.header_key() },
        packet: KeyPair { local: pair.local.packet_key(), remote: pair.remote.packet_key() },
    }
}

/// Handshake packets go in the clear: the paper encrypts each message in them by itself.
pub fn handshake_keys() -> Keys {
    Keys {
        header: KeyPair { local: Box::new(ClearHeader), remote: Box::new(ClearHeader) },
        packet: KeyPair { local: Box::new(Untagged(None)), remote: Box::new(Untagged(None)) },
    }
}

/// A payload under Salsa20 with this key and IV, or in the clear. Nothing shows whether it was altered.
struct Untagged(Option<(Secret, Nonce)>);

impl PacketKey for Untagged {
    fn encrypt(&self, _number: u64, packet: &mut [u8], header_length: usize) {
        if let Some((key, iv)) = &self.0 {
            salsa::encrypt(key, iv, &mut packet[header_length..], "packet");
        }
    }

    fn decrypt(&self, _number: u64, _header: &[u8], payload: &mut BytesMut) -> Result<(), CryptoError> {
        if let Some((key, iv)) = &self.0 {
            salsa::decrypt(key, iv, payload, "packet");
        }
        Ok(())
    }

    fn tag_len(&self) -> usize {
        0
    }

    fn confidentiality_limit(&self) -> u64 {
        u64::MAX
    }

    fn integrity_limit(&self) -> u64 {
        u64::MAX
    }
}

struct ClearHeader;

impl HeaderKey for ClearHeader {
    fn decrypt(&self, _number_at: usize, _packet: &mut [u8]) {}

    fn encrypt(&self, _number_at: usize, _packet: &mut [u8]) {}

    fn sample_size(&self) -> usize {
        0
    }
}
