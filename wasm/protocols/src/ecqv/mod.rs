//! The ecqv protocol.

pub const KINDS: &[crate::ProtocolKind] = &[];
