//! The qupkiot protocol.

pub const KINDS: &[crate::ProtocolKind] = &[];
