//! The sizes of the parts of a handshake that depend on its algorithms, read from the messages as they are sent.

use core::iter;

use lab_base::{Column, Fold};
use rustls::HandshakeType;

/// After a HelloRetryRequest there are two hellos, and the larger share counts.
const fn size(name: &'static str, label: &'static str, help: &'static str) -> Column {
    Column::new(name, label, "B", help).folded(Fold::Max)
}

const CLIENT_KEY_SHARE: Column =
    size("client_key_share_bytes", "Device's key share", "The body of the ClientHello's key_share extension.");
const SERVER_KEY_SHARE: Column =
    size("server_key_share_bytes", "Server's key share", "The body of the ServerHello's key_share extension.");
const CERTIFICATES: Column =
    size("certificate_bytes", "Certificates", "The certificates that the server sent, in DER. Empty when resumed.");
const SIGNATURE: Column =
    size("signature_bytes", "Signature", "The signature in the server's CertificateVerify. Empty when resumed.");

pub(super) const COLUMNS: &[Column] = &[CLIENT_KEY_SHARE, SERVER_KEY_SHARE, CERTIFICATES, SIGNATURE];

const KEY_SHARE_EXTENSION: [u8; 2] = [0, 51];
const VERSION_AND_RANDOM_BYTES: usize = 34;

/// What a message says of a column, given from its type byte on (RFC 8446, 4).
pub(super) fn measure(message: &[u8], from_server: bool) -> Option<(&'static Column, usize)> {
    let mut reader = Reader(message);
    let message_type = HandshakeType::from(reader.take(1)?[0]);
    let mut body = reader.vector(3)?;
    match message_type {
        HandshakeType::ClientHello => {
            body.take(VERSION_AND_RANDOM_BYTES)?;
            // The session, the cipher suites and the compression methods.
            for length_bytes in [1, 2, 1] {
                body.vector(length_bytes)?;
            }
            Some((&CLIENT_KEY_SHARE, key_share(body.vector(2)?)?))
        }
        HandshakeType::ServerHello => {
            body.take(VERSION_AND_RANDOM_BYTES)?;
            // The session, then one cipher suite and one compression method.
            body.vector(1)?;
            body.take(3)?;
            Some((&SERVER_KEY_SHARE, key_share(body.vector(2)?)?))
        }
        HandshakeType::Certificate if from_server => {
            body.vector(1)?;
            let mut entries = body.vector(3)?;
            let certificates = iter::from_fn(|| entries.vector(3).zip(entries.vector(2)));
            Some((&CERTIFICATES, certificates.map(|(certificate, _extensions)| certificate.0.len()).sum()))
        }
        HandshakeType::CertificateVerify if from_server => {
            body.take(2)?;
            Some((&SIGNATURE, body.vector(2)?.0.len()))
        }
        _ => None,
    }
}

fn key_share(mut extensions: Reader<'_>) -> Option<usize> {
    iter::from_fn(|| extensions.take(2).zip(extensions.vector(2)))
        .find_map(|(kind, body)| (kind == KEY_SHARE_EXTENSION).then_some(body.0.len()))
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn vector(&mut self, length_bytes: usize) -> Option<Self> {
        let length = self.take(length_bytes)?.iter().fold(0, |length, &byte| length << 8 | usize::from(byte));
        self.take(length).map(Self)
    }
}
