//! The Salsa20 stream cipher.
