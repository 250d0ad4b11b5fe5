//! All cryptography, metered: each call is recorded in the current [`context`], which also holds the host's
//! random generator and the [`Mode`].

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod catalogue;
pub mod context;

pub use catalogue::{Algorithm, KeyExchange, Mode, Operation, SignatureScheme};
