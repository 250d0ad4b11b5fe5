//! MGF1 and AES-CBC-MAC.

use aes::Aes128;
use aes::cipher::{BlockCipherEncrypt, KeyInit};

use super::Curve;
use crate::hash::compressed_bytes;
use crate::{Algorithm, Mode, Operation, context, stand_in};

/// An AES-128 key, or a block.
pub type Block = [u8; 16];

/// MGF1 (IEEE 1363a; RFC 8017, B.2.1) with the curve's hash.
pub fn mgf1<const N: usize>(curve: Curve, seed: &[u8], label: &'static str) -> [u8; N] {
    let mut mask = [0; N];
    for (counter, chunk) in (0u32..).zip(mask.chunks_mut(curve.digest_bytes())) {
        let message = [seed, &counter.to_be_bytes()].concat();
        context::meter(curve.hash(), Operation::Derive, compressed_bytes(message.len()), label);
        match context::mode() {
            Mode::Real => chunk.copy_from_slice(&curve.digest(&message)[..chunk.len()]),
            Mode::Sized => stand_in::fill(stand_in::checksum(&[&message]), chunk),
        }
    }
    mask
}

/// With a zero IV and zeros for padding, which is sound only for messages of one fixed length.
pub fn cbc_mac(key: &Block, message: &[u8], label: &'static str) -> Block {
    context::meter(Algorithm::Aes128CbcMac, Operation::Mac, message.len().next_multiple_of(size_of::<Block>()), label);
    if context::mode() == Mode::Sized {
        return stand_in::array(&[key, message]);
    }
    let cipher = Aes128::new(key.into());
    message.chunks(size_of::<Block>()).fold(Block::default(), |mut chain, block| {
        chain.iter_mut().zip(block).for_each(|(chain, byte)| *chain ^= byte);
        cipher.encrypt_block((&mut chain).into());
        chain
    })
}

#[cfg(test)]
mod tests {
    use hex_literal::hex;

    use super::*;

    /// ISO 18033-2's KDF1 with SHA-1, from Bouncy Castle's tests.
    #[test]
    fn mgf1_with_sha_1() {
        let seed = hex!(
            "032e45326fa859a72ec235acff929b15d1372e30b207255f0611b8f785d76437"
            "4152e0ac009e509e7ba30cd2f1778e113b64e135cf4e2292c75efe5288edfda4"
        );
        let mask = hex!(
            "5f8de105b5e96b2e490ddecbd147dd1def7e3b8e0e6a26eb7b956ccb8b3bdc1c"
            "a975bc57c3989e8fbad31a224655d800c46954840ff32052cdf0d640562bdfad"
            "fa263cfccf3c52b29f2af4a1869959bc77f854cf15bd7a25192985a842dbff8e"
            "13efee5b7e7e55bbe4d389647c686a9a9ab3fb889b2d7767d3837eea4e0a2f04"
        );
        assert_eq!(mgf1(Curve::Secp160r1, &seed, ""), mask);
    }

    /// The same source's case keeps 20 bytes of each digest, so it agrees with MGF1 only that far.
    #[test]
    fn mgf1_with_sha_256() {
        let seed = hex!("d6e168c5f256a2dcff7ef12facd390f393c7a88d");
        assert_eq!(mgf1(Curve::P256, &seed, ""), hex!("0742ba966813af75536bb6149cc44fc256fd6406"));
    }

    /// NIST SP 800-38A, F.2.1, with the IV folded into the first block.
    #[test]
    fn cbc_mac_is_the_last_block_of_cbc() {
        let mut message = hex!("6bc1bee22e409f96e93d7e117393172a ae2d8a571e03ac9c9eb76fac45af8e51");
        message.iter_mut().zip(0..16).for_each(|(byte, iv)| *byte ^= iv);
        let tag = cbc_mac(&hex!("2b7e151628aed2a6abf7158809cf4f3c"), &message, "");
        assert_eq!(tag, hex!("5086cb9b507219ee95db113a917678b2"));
    }
}
