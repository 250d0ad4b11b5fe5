//! The tls12 protocol.

pub const KINDS: &[crate::ProtocolKind] = &[];
