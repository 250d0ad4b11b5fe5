//! The names, sizes and code points of the algorithms.

mod algorithm;
mod key_exchange;
mod signature_scheme;

pub use algorithm::{Algorithm, Operation};
pub use key_exchange::KeyExchange;
pub use signature_scheme::SignatureScheme;

lab_base::terms! {
    /// Whether the provider computes or only keeps the sizes. Protocol code and modelled cost are the same in both.
    pub enum Mode {
        Real = ("real", "Real", "Computes every key, signature and ciphertext."),
        Sized = ("sized", "Sized", "Sends stand-ins of the right length at the same modelled cost. Much faster, for large sweeps."),
    }
}
