//! Boards as devices of a run: the `board` crate natively, and compiled for RISC-V in QEMU.

mod faults;
mod handshakes;
mod line;
mod qemu;
mod requests;
