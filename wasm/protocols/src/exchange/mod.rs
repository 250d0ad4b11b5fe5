//! Requests and responses over any [`Session`](crate::Session) on TCP.

mod channel;
mod client;
mod server;

use alloc::vec;

use lab_base::Term;
use lab_base::settings::Bytes;

pub use channel::Channel;
pub use client::Client;
pub use server::Server;

use crate::{Outgoing, Purpose};

pub const CLOSED_EARLY: Term =
    Term::new("closed-early", "Closed early", "The peer closed the connection before the exchange was over.");

pub const REQUEST: Term = Term::new("request", "Request", "What the device has to tell the server.");
pub const RESPONSE: Term = Term::new("response", "Response", "The server's answer.");

/// Application data of the given size, readable when it is decrypted.
pub fn filler(size: Bytes, term: &Term, tracing: bool) -> Outgoing {
    let mut bytes = vec![b'.'; size.count()];
    bytes.iter_mut().zip(term.label.bytes()).for_each(|(byte, letter)| *byte = letter);
    Outgoing::message(bytes, term, Purpose::Application, tracing)
}
