//! The nbiot link.

pub const KINDS: &[crate::LinkKind] = &[];
