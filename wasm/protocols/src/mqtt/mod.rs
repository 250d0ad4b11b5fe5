//! The mqtt protocol.

pub const KINDS: &[crate::ProtocolKind] = &[];
