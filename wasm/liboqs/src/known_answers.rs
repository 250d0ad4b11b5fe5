//! The first case of NIST's known-answer procedure for each parameter set. The expected values are the SHA-256 hashes
//! of its text in liboqs' `tests/KATs/{kem,sig}/kats.json`.

use std::array;
use std::cell::Cell;

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use sha2::{Digest, Sha256};

use crate::signature::Scheme;
use crate::{kem, signature};

thread_local! {
    /// The key and counter of CTR_DRBG with AES-256 and no derivation function (NIST SP 800-90A, 10.2.1).
    static GENERATOR: Cell<([u8; 32], u128)> = const { Cell::new(([0; 32], 0)) };
}

/// Fills `output`, then updates the state with `provided`.
fn generate(output: &mut [u8], provided: &[u8; 48]) {
    let (key, mut counter) = GENERATOR.get();
    let cipher = Aes256::new(&key.into());
    let mut state = [0; 48];
    for chunk in output.chunks_mut(16).chain(state.chunks_mut(16)) {
        counter = counter.wrapping_add(1);
        let mut block = counter.to_be_bytes().into();
        cipher.encrypt_block(&mut block);
        chunk.copy_from_slice(&block[..chunk.len()]);
    }
    let byte = |index: usize| state[index] ^ provided[index];
    GENERATOR.set((array::from_fn(byte), u128::from_be_bytes(array::from_fn(|index| byte(32 + index)))));
}

fn draw(output: &mut [u8]) {
    generate(output, &[0; 48]);
}

fn reseed(seed: &[u8; 48]) {
    GENERATOR.set(([0; 32], 0));
    generate(&mut [], seed);
}

/// The first case's seed and message. The generator is left seeded for it.
fn first_case() -> ([u8; 48], [u8; 33]) {
    let (mut seed, mut message) = ([0; 48], [0; 33]);
    reseed(&array::from_fn(|index| index as u8));
    draw(&mut seed);
    draw(&mut message);
    reseed(&seed);
    (seed, message)
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect()
}

fn hash(lines: &[(&str, String)]) -> String {
    let text: String = lines.iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
    hex(&Sha256::digest(format!("count = 0\n{text}"))).to_lowercase()
}

#[test]
fn ml_kem_and_kyber() {
    for (kem, expected) in [
        (&kem::ML_KEM_512, "c70041a761e01cd6426fa60e9fd6a4412c2be817386c8d0f3334898082512782"),
        (&kem::ML_KEM_768, "5352539586b6c3df58be6158a6250aeff402bd73060b0a3de68850ac074c17c3"),
        (&kem::ML_KEM_1024, "f580d851e5fb27e6876e5e203fa18be4cdbfd49e05d48fec3d3992c8f43a13e6"),
        (&kem::KYBER_512, "bb0481d3325d828817900b709d23917cefbc10026fc857f098979451f67bb0ca"),
        (&kem::KYBER_768, "89e82a5bf2d4ddb2c6444e10409e6d9ca65dafbca67d1a0db2c9b54920a29172"),
        (&kem::KYBER_1024, "5afcf2a568ad32d49b55105b032af1850f03f3888ff9e2a72f4059c58e968f60"),
    ] {
        let (seed, _) = first_case();
        let keys = kem.generate(draw);
        let (ciphertext, secret) = kem.encapsulate(&keys.public, draw).unwrap();
        let lines = [
            ("seed", hex(&seed)),
            ("pk", hex(&keys.public)),
            ("sk", hex(&keys.private)),
            ("ct", hex(&ciphertext)),
            ("ss", hex(&secret)),
        ];
        assert_eq!(hash(&lines), expected);
        assert_eq!(kem.decapsulate(&keys.private, &ciphertext), Some(secret));
        assert_eq!(kem.decapsulate(&keys.private, &ciphertext[1..]), None);
        assert_eq!(kem.encapsulate(&keys.public[1..], draw), None);
    }
}

/// `join` makes NIST's signed message from the signature and the message.
fn check_signature(scheme: &Scheme, expected: &str, join: impl Fn(&[u8], &[u8]) -> Vec<u8>) {
    let (seed, message) = first_case();
    let keys = scheme.generate(draw);
    let signature = scheme.sign(&keys.private, &message, draw).unwrap();
    let signed = join(&signature, &message);
    let lines = [
        ("seed", hex(&seed)),
        ("mlen", message.len().to_string()),
        ("msg", hex(&message)),
        ("pk", hex(&keys.public)),
        ("sk", hex(&keys.private)),
        ("smlen", signed.len().to_string()),
        ("sm", hex(&signed)),
    ];
    assert_eq!(hash(&lines), expected);
    assert!(scheme.verify(&keys.public, &message, &signature));
    assert!(!scheme.verify(&keys.public, &message[1..], &signature));
    for length in [0, 1, 41, signature.len() - 1] {
        assert!(!scheme.verify(&keys.public, &message, &signature[..length]));
    }
}

fn signature_first(signature: &[u8], message: &[u8]) -> Vec<u8> {
    [signature, message].concat()
}

#[test]
fn ml_dsa_and_dilithium() {
    for (scheme, expected) in [
        (&signature::ML_DSA_44, "9a196e7fb32fbc93757dc2d8dc1924460eab66303c0c08aeb8b798fb8d8f8cf3"),
        (&signature::ML_DSA_65, "7cb96242eac9907a55b5c84c202f0ebd552419c50b2e986dc2e28f07ecebf072"),
        (&signature::ML_DSA_87, "4537905d2aabcf302fab2f242baed293459ecda7c230e6a67063b02c7e2840ed"),
        (&signature::DILITHIUM_2, "26ae9c1224171e957dbe38672942d31edb7dffbe700825e0cb52128cdb45280a"),
        (&signature::DILITHIUM_3, "eea584803c3d6991a4acbf9f117147bbdd246faf822cfb1a17effe20b2052ba9"),
        (&signature::DILITHIUM_5, "3f6e58603a38be57cf08d79b01fcfd0ccc1129a09e14a6122c6fe22c906ddc3b"),
    ] {
        check_signature(scheme, expected, signature_first);
    }
}

#[test]
fn falcon() {
    for (scheme, expected) in [
        (&signature::FALCON_512, "da27fe8a462de7307ddf1f9b00072a457d9c5b14e838c148fbe2662094b9a2ca"),
        (&signature::FALCON_1024, "e699d88eb214fef30597385f40814baeb84ac505d5f05f5c257b0726fc4530b8"),
    ] {
        // Falcon's specification, 3.11.6: a length, the nonce, the message, a header byte and the rest.
        check_signature(scheme, expected, |signature, message| {
            let (header, nonce, rest) = (signature[0] - 0x10, &signature[1..41], &signature[41..]);
            [&(rest.len() as u16 + 1).to_be_bytes(), nonce, message, &[header], rest].concat()
        });
    }
}

#[test]
fn sphincs() {
    for (scheme, expected) in [
        (&signature::SPHINCS_SHA2_128S, "08c2e0f08bd96f50d065ca0ced04874c709d192864bfeaccb6daa4bfa9c58a28"),
        (&signature::SPHINCS_SHA2_128F, "cd1e13db3a56c0a6b3486a7b12bcddfda50cf5d1e4d14d3113e6456e969b8114"),
    ] {
        check_signature(scheme, expected, signature_first);
    }
}
