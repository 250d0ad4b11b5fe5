//! IP, UDP and TCP, with real headers and every timer and window exposed. Nothing here does I/O.

#![cfg_attr(not(test), no_std)]

extern crate alloc;

pub mod ip;
pub mod tcp;
