//! The iot_pki protocol.

pub const KINDS: &[crate::ProtocolKind] = &[];
