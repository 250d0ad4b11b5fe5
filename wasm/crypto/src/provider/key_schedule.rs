//! The transcript hash and HKDF, with each derivation metered under its label (RFC 8446, 7.1).

use alloc::boxed::Box;

use rustls::crypto::hash::{Context, Hash, HashAlgorithm, Output};
use rustls::crypto::hmac::Tag;
use rustls::crypto::tls13::{Hkdf, HkdfExpander, OkmBlock, OutputLengthError};

use crate::hash::{self, OUTPUT_BYTES};

const TRANSCRIPT: &str = "transcript";

/// The labels of RFC 8446 and RFC 9001. Knowing them saves an allocation for each call.
const LABELS: &[&str] = &[
    "key",
    "iv",
    "finished",
    "derived",
    "c hs traffic",
    "s hs traffic",
    "c ap traffic",
    "s ap traffic",
    "exp master",
    "res master",
    "resumption",
    "res binder",
    "c e traffic",
    "e exp master",
    "traffic upd",
    "client in",
    "server in",
    "quic key",
    "quic iv",
    "quic hp",
    "quic ku",
];

pub(super) struct Sha256;

impl Hash for Sha256 {
    fn start(&self) -> Box<dyn Context> {
        Box::new(hash::Sha256::new(TRANSCRIPT))
    }

    fn hash(&self, bytes: &[u8]) -> Output {
        let mut hash = hash::Sha256::new(TRANSCRIPT);
        hash.update(bytes);
        hash.fork_finish()
    }

    fn output_len(&self) -> usize {
        OUTPUT_BYTES
    }

    fn algorithm(&self) -> HashAlgorithm {
        HashAlgorithm::SHA256
    }
}

impl Context for hash::Sha256 {
    fn fork_finish(&self) -> Output {
        Output::new(&hash::Sha256::finish(self))
    }

    fn fork(&self) -> Box<dyn Context> {
        Box::new(self.clone())
    }

    fn finish(self: Box<Self>) -> Output {
        self.fork_finish()
    }

    fn update(&mut self, bytes: &[u8]) {
        hash::Sha256::update(self, bytes);
    }
}

impl Hkdf for Sha256 {
    fn extract_from_zero_ikm(&self, salt: Option<&[u8]>) -> Box<dyn HkdfExpander> {
        self.extract_from_secret(salt, &[0; OUTPUT_BYTES])
    }

    fn extract_from_secret(&self, salt: Option<&[u8]>, secret: &[u8]) -> Box<dyn HkdfExpander> {
        Box::new(Expander(OkmBlock::new(&hash::hkdf_extract(salt.unwrap_or(&[0; OUTPUT_BYTES]), secret, "extract"))))
    }

    fn expander_for_okm(&self, key: &OkmBlock) -> Box<dyn HkdfExpander> {
        Box::new(Expander(key.clone()))
    }

    fn hmac_sign(&self, key: &OkmBlock, message: &[u8]) -> Tag {
        Tag::new(&hash::hmac(key.as_ref(), &[message], "verify data"))
    }
}

struct Expander(OkmBlock);

impl HkdfExpander for Expander {
    fn expand_slice(&self, info: &[&[u8]], output: &mut [u8]) -> Result<(), OutputLengthError> {
        if output.len() > 255 * OUTPUT_BYTES {
            return Err(OutputLengthError);
        }
        hash::hkdf_expand(self.0.as_ref(), info, output, label(info));
        Ok(())
    }

    fn expand_block(&self, info: &[&[u8]]) -> OkmBlock {
        let mut block = [0; OUTPUT_BYTES];
        hash::hkdf_expand(self.0.as_ref(), info, &mut block, label(info));
        OkmBlock::new(&block)
    }

    fn hash_len(&self) -> usize {
        OUTPUT_BYTES
    }
}

/// rustls passes an `HkdfLabel` field by field, with the label's prefix apart.
fn label(info: &[&[u8]]) -> &'static str {
    let given = info.iter().skip_while(|&&part| part != b"tls13 ").nth(1);
    given.and_then(|&given| LABELS.iter().copied().find(|label| label.as_bytes() == given)).unwrap_or("expand")
}
