//! Signed bindings of an identifier to a public key, and who may write them.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use lab_crypto::SignatureScheme;
use lab_crypto::signature::{self, Padding, SigningKey};

use super::NodeId;

pub const SCHEME: SignatureScheme = SignatureScheme::EcdsaP256;
const CONTEXT: &[u8] = b"kademlia record";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub identifier: NodeId,
    /// A higher number replaces a lower one.
    pub sequence: u32,
    pub public_key: Vec<u8>,
    pub writer: NodeId,
    pub signature: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotGenesis = 1,
    BadSignature = 2,
    /// A newer record is stored.
    Outdated = 3,
}

impl Record {
    pub fn write(identifier: NodeId, sequence: u32, public_key: &[u8], writer: NodeId, key: &SigningKey) -> Self {
        let mut record = Self { identifier, sequence, public_key: public_key.into(), writer, signature: Vec::new() };
        record.signature = key.sign(Padding::Pkcs1, &record.signed_bytes(), "record");
        record
    }

    fn signed_bytes(&self) -> Vec<u8> {
        let sequence = self.sequence.to_be_bytes();
        [CONTEXT, &self.identifier.to_bytes(), &sequence, &self.writer.to_bytes(), &self.public_key].concat()
    }
}

/// The verifying keys of the genesis nodes, with which every node and device is provisioned.
pub struct Genesis(pub BTreeMap<NodeId, Vec<u8>>);

impl Genesis {
    pub fn check(&self, record: &Record) -> Result<(), Refusal> {
        let key = self.0.get(&record.writer).ok_or(Refusal::NotGenesis)?;
        signature::verify(SCHEME, Padding::Pkcs1, key, &record.signed_bytes(), &record.signature, "record")
            .map_err(|_| Refusal::BadSignature)
    }
}
