//! The ieee802154 link.

pub const KINDS: &[crate::LinkKind] = &[];
