//! The ways in which a TLS handshake fails.

use alloc::format;
use alloc::string::String;

use lab_base::Term;
use rustls::{AlertDescription, CertificateError, Error, InvalidMessage};

use crate::Failure;

pub const UNTRUSTED_CHAIN: Term =
    Term::new("untrusted-chain", "Untrusted chain", "The peer's certificates do not lead to a trusted root.");
pub const BAD_CERTIFICATE: Term = Term::new(
    "bad-certificate",
    "Bad certificate",
    "The peer's certificate is missing, malformed or for another name.",
);
pub const BAD_SIGNATURE: Term =
    Term::new("bad-signature", "Bad signature", "The peer did not sign the handshake with its certificate's key.");
pub const BAD_RECORD: Term =
    Term::new("bad-record", "Bad record", "A record failed its integrity check: it was altered, or the keys differ.");
pub const MESSAGE_TOO_LARGE: Term =
    Term::new("message-too-large", "Message too large", "A handshake message passed the receiver's limit of 64 KiB.");
pub const PROTOCOL_ERROR: Term =
    Term::new("protocol-error", "Protocol error", "The peer sent something malformed, unexpected or unsupported.");
pub const PEER_ALERT: Term = Term::new("peer-alert", "Alert from the peer", "The peer gave up and sent an alert.");

pub fn kind(error: &Error) -> &'static Term {
    match error {
        Error::InvalidCertificate(CertificateError::UnknownIssuer) => &UNTRUSTED_CHAIN,
        Error::InvalidCertificate(CertificateError::BadSignature) => &BAD_SIGNATURE,
        Error::InvalidCertificate(_) | Error::NoCertificatesPresented => &BAD_CERTIFICATE,
        Error::DecryptError => &BAD_RECORD,
        Error::InvalidMessage(
            InvalidMessage::HandshakePayloadTooLarge | InvalidMessage::CertificatePayloadTooLarge,
        ) => &MESSAGE_TOO_LARGE,
        Error::AlertReceived(_) => &PEER_ALERT,
        _ => &PROTOCOL_ERROR,
    }
}

pub(super) fn describe(error: &Error, alert_sent: Option<AlertDescription>) -> Failure {
    let detail = match (error, alert_sent) {
        (Error::AlertReceived(alert), _) => format!("Received the alert {}.", alert_name(*alert)),
        (_, Some(alert)) => format!("Sent the alert {} ({error}).", alert_name(alert)),
        (_, None) => format!("Closed without an alert ({error})."),
    };
    Failure { kind: kind(error), detail }
}

/// As RFC 8446 spells it, such as `unknown_ca`.
pub(crate) fn alert_name(alert: AlertDescription) -> String {
    let Some(camel_case) = alert.as_str() else { return format!("{}", u8::from(alert)) };
    let mut name = String::new();
    let mut within_word = false;
    for letter in camel_case.chars() {
        if letter.is_ascii_uppercase() && within_word {
            name.push('_');
        }
        within_word = letter.is_ascii_lowercase();
        name.push(letter.to_ascii_lowercase());
    }
    name
}
