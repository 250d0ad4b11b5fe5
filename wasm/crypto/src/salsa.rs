//! Salsa20/20 with a 256-bit key. It encrypts and nothing more: an altered ciphertext goes unnoticed.

use salsa20::Salsa20;
use salsa20::cipher::{KeyIvInit, StreamCipher};

use crate::{Algorithm, Mode, Operation, context, stand_in};

pub type Key = [u8; 32];
pub type Nonce = [u8; 8];

/// Encrypts in place, from the start of the keystream.
pub fn encrypt(key: &Key, nonce: &Nonce, text: &mut [u8], label: &'static str) {
    context::meter(Algorithm::Salsa20, Operation::Encrypt, text.len(), label);
    apply_keystream(key, nonce, text);
}

pub fn decrypt(key: &Key, nonce: &Nonce, text: &mut [u8], label: &'static str) {
    context::meter(Algorithm::Salsa20, Operation::Decrypt, text.len(), label);
    apply_keystream(key, nonce, text);
}

fn apply_keystream(key: &Key, nonce: &Nonce, text: &mut [u8]) {
    match context::mode() {
        Mode::Real => Salsa20::new(key.into(), nonce.into()).apply_keystream(text),
        // There is no tag that could show a wrong key, so the stand-in has to garble the text as the cipher does.
        Mode::Sized => {
            let keystream = stand_in::bytes(text.len(), &[key, nonce]);
            text.iter_mut().zip(keystream).for_each(|(byte, mask)| *byte ^= mask);
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use hex_literal::hex;
    use lab_base::Random;

    use super::*;

    #[test]
    fn estream_set_3_vector_243() {
        let key = hex!("f3f4f5f6f7f8f9fafbfcfdfeff000102030405060708090a0b0c0d0e0f101112");
        let mut keystream = [0; 512];
        encrypt(&key, &[0; 8], &mut keystream, "test");
        let first = hex!(
            "b4c0afa503be7fc29a62058166d56f8f5d27dc246f75b9ad8760c8c39dfd8749"
            "2d3b76d5d9637f009eada14458a52dfb09815337e72672681dddc24633750d83"
        );
        let last = hex!(
            "5a5fb5c8f0afea471f0318a4a2792f7aa5c67b6d6e0f0ddb79961c34e3a564ba"
            "2eece78d9aff45e510feab1030b102d39dfcecb77f5798f7d2793c0ab09c7a04"
        );
        assert_eq!((&keystream[..64], &keystream[448..]), (&first[..], &last[..]));
    }

    #[test]
    fn estream_set_6_vector_3() {
        let key = hex!("0f62b5085bae0154a7fa4da0f34699ec3f92e5388bde3184d72a7dd02376c91c");
        let mut keystream = vec![0; 131_072];
        encrypt(&key, &hex!("288ff65dc42b92f9"), &mut keystream, "test");
        let mut digest = [0; 64];
        keystream.iter().enumerate().for_each(|(index, byte)| digest[index % 64] ^= byte);
        let expected = hex!(
            "e00ebccd70d69152725f9987982178a2e2e139c7bcbe04ca8a0e99e318d9ab76"
            "f988c8549f75add790ba4f81c176da653c1a043f11a958e169b6d2319f4eec1a"
        );
        assert_eq!(digest, expected);
    }

    #[test]
    fn only_the_same_key_decrypts_in_either_mode() {
        for &mode in Mode::ALL {
            context::enter(&mut context::Context::new(Random::from_key([0; 32]), mode, false), || {
                let decrypted_with = |key| {
                    let mut text = *b"a nonce.";
                    encrypt(&[1; 32], &[2; 8], &mut text, "test");
                    decrypt(key, &[2; 8], &mut text, "test");
                    text
                };
                assert_eq!(&decrypted_with(&[1; 32]), b"a nonce.");
                assert_ne!(&decrypted_with(&[3; 32]), b"a nonce.");
            });
        }
    }
}
