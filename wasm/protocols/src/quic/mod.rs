//! The quic protocol.

pub const KINDS: &[crate::ProtocolKind] = &[];
