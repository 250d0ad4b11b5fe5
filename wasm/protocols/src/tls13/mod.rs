//! The tls13 protocol.

pub const KINDS: &[crate::ProtocolKind] = &[];
