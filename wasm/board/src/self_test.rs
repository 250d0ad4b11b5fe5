//! Shows that this build computes rightly on this chip, and that its clock and randomness work.

use alloc::format;
use alloc::vec::Vec;

use hex_literal::hex;
use lab_crypto::ecqv::{self, Authority};
use lab_crypto::key_exchange::{self, Curve, DhKey, Offer};
use lab_crypto::signature::{self, Padding, SigningKey};
use lab_crypto::{Cipher, KeyExchange, SignatureScheme, aead, hash};
use serde::Serialize;

use crate::Platform;

#[derive(Serialize)]
pub struct Findings {
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    passed: bool,
}

/// `None` if a step that cannot fail has failed.
type Verdict = Option<bool>;
type Test = (&'static str, fn() -> Verdict);

const TESTS: &[Test] = &[
    ("SHA-256 (FIPS 180-4)", sha_256),
    ("HMAC (RFC 4231)", hmac),
    ("AES-128-GCM (RFC 8448)", aes_gcm),
    ("ChaCha20-Poly1305 (RFC 9001)", chacha20_poly1305),
    ("X25519 (RFC 8448)", x25519),
    ("ECDSA P-256 (RFC 6979)", ecdsa),
    ("ML-KEM-768: both sides get one secret", ml_kem),
    ("ML-DSA-44: a signature holds for its message only", ml_dsa),
    ("ECQV: both sides get one secret", implicit_certificates),
];

/// Call it inside a crypto context.
pub fn run(platform: &mut dyn Platform, log: &mut dyn FnMut(&str)) -> Findings {
    let mut checks = Vec::new();
    let mut found = |name, passed| {
        log(&format!("{name}: {}", if passed { "passed" } else { "FAILED" }));
        checks.push(Check { name, passed });
    };
    let began = platform.clock();
    TESTS.iter().for_each(|(name, test)| found(*name, test() == Some(true)));
    found("The clock runs", platform.clock() > began);
    // Of 256 fair bits, fewer than 80 or more than 176 differ about once in a billion tries.
    let differing: u32 = platform.entropy().iter().zip(platform.entropy()).map(|(a, b)| (a ^ b).count_ones()).sum();
    found("The random source is not stuck", (80..=176).contains(&differing));
    Findings { checks }
}

fn sha_256() -> Verdict {
    Some(hash::sha256(b"abc", "") == hex!("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"))
}

fn hmac() -> Verdict {
    let expected = hex!("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    Some(hash::hmac(b"Jefe", &[b"what do ya want for nothing?"], "") == expected)
}

fn opens(cipher: Cipher, key: &[u8], nonce: &aead::Nonce, header: &[u8], sealed: &mut [u8], plain: &[u8]) -> Verdict {
    Some(aead::Key::new(cipher, key).open(nonce, header, sealed, "").ok()? == plain)
}

fn aes_gcm() -> Verdict {
    let (key, nonce) = (hex!("17422dda596ed5d9acd890e3c63f5051"), hex!("5b78923dee08579033e523d8"));
    let mut sealed = hex!("c9872760655666b74d7ff1153efd6db6d0b0e3");
    opens(Cipher::Aes128Gcm, &key, &nonce, &hex!("1703030013"), &mut sealed, &hex!("010015"))
}

fn chacha20_poly1305() -> Verdict {
    let key = hex!("c6d98ff3441c3fe1b2182094f69caa2ed4b716b65488960a7a984979fb23e1c8");
    let (nonce, mut sealed) = (hex!("e0459b3474bdd0e46d417eb0"), hex!("655e5cd55c41f69080575d7999c25a5bfb"));
    opens(Cipher::ChaCha20Poly1305, &key, &nonce, &hex!("4200bff4"), &mut sealed, &[1])
}

fn x25519() -> Verdict {
    let private = hex!("49af42ba7f7994852d713ef2784bcbcaa7911de26adc5642cb634540e7ea5005");
    let peer = hex!("c9828876112095fe66762bdbf7c672e156d6cc253b833df1dd69b1b04e751f0f");
    let secret = DhKey::from_private(Curve::X25519, private).ok()?.agree(&peer).ok()?;
    Some(secret == hex!("8bd4054fb55b9d63fdfbacf9f04b9f0d35e6d63f537563efd46272900f89492d"))
}

fn ecdsa() -> Verdict {
    let private = hex!("c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721");
    let expected = hex!(
        "3046 022100 efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716"
        "022100 f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8"
    );
    let key = SigningKey::from_private(SignatureScheme::EcdsaP256, &private).ok()?;
    Some(key.sign(Padding::Pss, b"sample", "") == expected && holds(&key, b"sample", &expected))
}

fn holds(key: &SigningKey, message: &[u8], signed: &[u8]) -> bool {
    signature::verify(key.scheme(), Padding::Pss, key.public(), message, signed, "").is_ok()
}

fn ml_kem() -> Verdict {
    let offer = Offer::new(KeyExchange::MlKem768).ok()?;
    let reply = key_exchange::reply(KeyExchange::MlKem768, offer.share()).ok()?;
    Some(offer.finish(&reply.share).ok()? == reply.secret)
}

fn ml_dsa() -> Verdict {
    let key = SigningKey::generate(SignatureScheme::MlDsa44).ok()?;
    let signed = key.sign(Padding::Pss, b"sample", "");
    Some(holds(&key, b"sample", &signed) && !holds(&key, b"simple", &signed))
}

fn implicit_certificates() -> Verdict {
    let authority = Authority::generate(ecqv::Curve::Secp160r1);
    let [one, other] = [[1; 8], [2; 8]].map(|identity| {
        let credential = authority.issue_implicit(&identity);
        (authority.trust_anchor().reconstruct(credential.certificate(), &identity), credential)
    });
    Some(one.1.agree(&other.0.ok()?).ok()? == other.1.agree(&one.0.ok()?).ok()?)
}
