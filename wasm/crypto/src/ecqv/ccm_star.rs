//! CCM* (IEEE 802.15.4-2015, annex B): CCM that may also only authenticate, or only encrypt.

use alloc::vec::Vec;

use aes::Aes128;
use ccm::consts::{U4, U8, U13, U16};
use ccm::{AeadInOut, Ccm, KeyInit};
use ctr::cipher::{KeyIvInit, StreamCipher};
use lab_base::terms;

use super::{Block, Identity};
use crate::{Algorithm, Error, Mode, Operation, context, stand_in};

const LABEL: &str = "data frame";

terms! {
    /// In the order of their numbers, from 1 (table 9-6).
    pub enum SecurityLevel {
        Mic32 = ("mic-32", "MIC-32", "Level 1: a 4-byte integrity code, no encryption."),
        Mic64 = ("mic-64", "MIC-64", "Level 2: an 8-byte integrity code, no encryption."),
        Mic128 = ("mic-128", "MIC-128", "Level 3: a 16-byte integrity code, no encryption."),
        Enc = ("enc", "ENC", "Level 4: encryption alone, so that alterations go unnoticed. Withdrawn in 2015."),
        EncMic32 = ("enc-mic-32", "ENC-MIC-32", "Level 5: encryption and a 4-byte integrity code."),
        EncMic64 = ("enc-mic-64", "ENC-MIC-64", "Level 6: encryption and an 8-byte integrity code."),
        EncMic128 = ("enc-mic-128", "ENC-MIC-128", "Level 7: encryption and a 16-byte integrity code."),
    }
}

impl SecurityLevel {
    pub const fn number(self) -> u8 {
        self as u8 + 1
    }

    pub const fn encrypts(self) -> bool {
        self.number() & 4 != 0
    }

    pub const fn mic_bytes(self) -> usize {
        [0, 4, 8, 16][self.number() as usize & 3]
    }

    /// What follows `header` in the secured frame: the payload, encrypted if the level says so, and the MIC.
    pub fn seal(self, key: &Block, source: &Identity, counter: u32, header: &[u8], payload: &[u8]) -> Vec<u8> {
        context::meter(Algorithm::Aes128Ccm, Operation::Encrypt, header.len() + payload.len(), LABEL);
        self.transform(key, &self.nonce(source, counter), header, payload)
    }

    pub fn open(
        self,
        key: &Block,
        source: &Identity,
        counter: u32,
        header: &[u8],
        sealed: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let mut payload = sealed[..sealed.len().checked_sub(self.mic_bytes()).ok_or(Error::BadTag)?].to_vec();
        context::meter(Algorithm::Aes128Ccm, Operation::Decrypt, header.len() + payload.len(), LABEL);
        let nonce = self.nonce(source, counter);
        if self.encrypts() && context::mode() == Mode::Real {
            apply_key_stream(key, &nonce, &mut payload);
        }
        if self.transform(key, &nonce, header, &payload) == sealed { Ok(payload) } else { Err(Error::BadTag) }
    }

    /// 9.3.2.1.
    fn nonce(self, source: &Identity, counter: u32) -> [u8; 13] {
        let mut nonce = [self.number(); 13];
        nonce[..8].copy_from_slice(source);
        nonce[8..12].copy_from_slice(&counter.to_be_bytes());
        nonce
    }

    fn transform(self, key: &Block, nonce: &[u8; 13], header: &[u8], payload: &[u8]) -> Vec<u8> {
        if context::mode() == Mode::Sized {
            return [payload, &stand_in::bytes(self.mic_bytes(), &[key, nonce, header, payload])].concat();
        }
        let (clear, secret) = payload.split_at(if self.encrypts() { 0 } else { payload.len() });
        let (associated, mut text) = ([header, clear].concat(), secret.to_vec());
        let mic = match self.mic_bytes() {
            4 => encrypt::<Ccm<Aes128, U4, U13>>(key, nonce, &associated, &mut text),
            8 => encrypt::<Ccm<Aes128, U8, U13>>(key, nonce, &associated, &mut text),
            16 => encrypt::<Ccm<Aes128, U16, U13>>(key, nonce, &associated, &mut text),
            _ => {
                apply_key_stream(key, nonce, &mut text);
                Vec::new()
            }
        };
        [clear, &text, &mic].concat()
    }
}

fn encrypt<C>(key: &Block, nonce: &[u8; 13], associated: &[u8], text: &mut [u8]) -> Vec<u8>
where
    C: AeadInOut<NonceSize = U13> + KeyInit<KeySize = U16>,
{
    let mic = C::new(key.into()).encrypt_inout_detached(nonce.into(), associated, text.into());
    mic.expect("a frame is shorter than CCM's limit of 64 KiB").to_vec()
}

/// CCM's counter blocks from the second on; the first is the MIC's.
fn apply_key_stream(key: &Block, nonce: &[u8; 13], text: &mut [u8]) {
    let mut first = [1; 16];
    first[1..14].copy_from_slice(nonce);
    first[14] = 0;
    ctr::Ctr32BE::<Aes128>::new(key.into(), (&first).into()).apply_keystream(text);
}

#[cfg(test)]
mod tests {
    use hex_literal::hex;

    use super::*;

    const KEY: Block = hex!("c0c1c2c3c4c5c6c7c8c9cacbcccdcecf");
    const SOURCE: Identity = hex!("acde480000000001");

    #[test]
    fn ieee_802_15_4_annex_c_2() {
        let cases: [(_, &[u8], &[u8], &[u8]); 3] = [
            (
                SecurityLevel::Mic64,
                &hex!("08d0842143010000000048deac020500000055cf0000"),
                &hex!("51525354"),
                &hex!("51525354 223bc1ec841ab553"),
            ),
            (
                SecurityLevel::Enc,
                &hex!("69dc842143020000000048deac010000000048deac0405000000"),
                &hex!("61626364"),
                &hex!("d43e022b"),
            ),
            (
                SecurityLevel::EncMic64,
                &hex!("2bdc842143020000000048deacffff010000000048deac060500000001"),
                &hex!("ce"),
                &hex!("d8 4fde529061f9c6f1"),
            ),
        ];
        for (level, header, payload, sealed) in cases {
            assert_eq!(level.seal(&KEY, &SOURCE, 5, header, payload), sealed);
            assert_eq!(level.open(&KEY, &SOURCE, 5, header, sealed).unwrap(), payload);
        }
    }

    #[test]
    fn every_level_with_a_mic_notices_a_flipped_bit() {
        for &level in SecurityLevel::ALL {
            let mut sealed = level.seal(&KEY, &SOURCE, 1, b"header", &[7; 40]);
            assert_eq!(level.open(&KEY, &SOURCE, 1, b"header", &sealed).unwrap(), [7; 40]);
            sealed[20] ^= 1;
            assert_eq!(level.open(&KEY, &SOURCE, 1, b"header", &sealed).is_ok(), level == SecurityLevel::Enc);
        }
    }
}
