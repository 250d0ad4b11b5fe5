//! QUIC's packet and header protection (RFC 9001, 5).

pub static AES_128_GCM: Option<&dyn rustls::quic::Algorithm> = None;
pub static CHACHA20_POLY1305: Option<&dyn rustls::quic::Algorithm> = None;
