//! The keys that QUIC version 1 has whatever its handshake is, and rustls's keys as quinn wants them.

use bytes::BytesMut;
use lab_crypto::provider::TLS_AES_128_GCM_SHA256;
use lab_crypto::{Cipher, aead};
use quinn_proto::crypto::{CryptoError, HeaderKey, KeyPair, Keys, PacketKey};
use quinn_proto::{ConnectionId, Side};
use rustls::quic;

// RFC 9001, 5.8
const RETRY_KEY: [u8; 16] = 0xbe0c690b9f66575a1d766b54e368c84e_u128.to_be_bytes();
const RETRY_NONCE: aead::Nonce = [0x46, 0x15, 0x99, 0xd3, 0x5d, 0x63, 0x2b, 0xf2, 0x23, 0x98, 0x25, 0xbb];

/// RFC 9001, 5.2: anyone who sees the client's first packet can derive these.
pub fn initial(destination: &ConnectionId, side: Side) -> Keys {
    let side = if side.is_client() { rustls::Side::Client } else { rustls::Side::Server };
    let suite = TLS_AES_128_GCM_SHA256.quic_suite().expect("the suite protects QUIC packets");
    from_rustls(suite.keys(destination, side, quic::Version::V1))
}

/// The integrity tag of a Retry packet (RFC 9001, 5.8).
pub fn retry_tag(original_destination: &ConnectionId, packet: &[u8]) -> aead::Tag {
    let pseudo_packet = [&[original_destination.len() as u8], &original_destination[..], packet].concat();
    aead::Key::new(Cipher::Aes128Gcm, &RETRY_KEY).seal(&RETRY_NONCE, &pseudo_packet, &mut [], "retry tag")
}

pub fn is_valid_retry(original_destination: &ConnectionId, header: &[u8], payload: &[u8]) -> bool {
    payload
        .split_last_chunk()
        .is_some_and(|(token, tag)| retry_tag(original_destination, &[header, token].concat()) == *tag)
}

pub(super) fn from_rustls(keys: quic::Keys) -> Keys {
    Keys {
        header: KeyPair { local: header_key(keys.local.header), remote: header_key(keys.remote.header) },
        packet: KeyPair { local: packet_key(keys.local.packet), remote: packet_key(keys.remote.packet) },
    }
}

pub(crate) fn header_key(key: Box<dyn quic::HeaderProtectionKey>) -> Box<dyn HeaderKey> {
    Box::new(Rustls(key))
}

pub(crate) fn packet_key(key: Box<dyn quic::PacketKey>) -> Box<dyn PacketKey> {
    Box::new(Rustls(key))
}

struct Rustls<K: ?Sized>(Box<K>);

impl Rustls<dyn quic::HeaderProtectionKey> {
    /// The sample, the flags, and the four bytes that may be the packet number (RFC 9001, 5.4.2).
    /// quinn has checked that the packet is long enough.
    fn fields<'a>(&self, number_at: usize, packet: &'a mut [u8]) -> (&'a [u8], &'a mut u8, &'a mut [u8]) {
        let (before, from_number) = packet.split_at_mut(number_at);
        let (number, after) = from_number.split_at_mut(4);
        (&after[..self.0.sample_len()], &mut before[0], number)
    }
}

impl HeaderKey for Rustls<dyn quic::HeaderProtectionKey> {
    fn decrypt(&self, number_at: usize, packet: &mut [u8]) {
        let (sample, flags, number) = self.fields(number_at, packet);
        self.0.decrypt_in_place(sample, flags, number).expect("the sample has the key's length");
    }

    fn encrypt(&self, number_at: usize, packet: &mut [u8]) {
        let (sample, flags, number) = self.fields(number_at, packet);
        self.0.encrypt_in_place(sample, flags, number).expect("the sample has the key's length");
    }

    fn sample_size(&self) -> usize {
        self.0.sample_len()
    }
}

impl PacketKey for Rustls<dyn quic::PacketKey> {
    fn encrypt(&self, number: u64, packet: &mut [u8], header_length: usize) {
        let (header, body) = packet.split_at_mut(header_length);
        let (payload, room) = body.split_at_mut(body.len() - self.0.tag_len());
        let tag = self.0.encrypt_in_place(number, header, payload).expect("a packet is within the cipher's limit");
        room.copy_from_slice(tag.as_ref());
    }

    fn decrypt(&self, number: u64, header: &[u8], payload: &mut BytesMut) -> Result<(), CryptoError> {
        let length = self.0.decrypt_in_place(number, header, payload).map_err(|_| CryptoError)?.len();
        payload.truncate(length);
        Ok(())
    }

    fn tag_len(&self) -> usize {
        self.0.tag_len()
    }

    fn confidentiality_limit(&self) -> u64 {
        self.0.confidentiality_limit()
    }

    fn integrity_limit(&self) -> u64 {
        self.0.integrity_limit()
    }
}

#[cfg(test)]
mod tests {
    use hex_literal::hex;

    use super::*;

    const DESTINATION: [u8; 8] = hex!("8394c8f03e515708");

    fn protect(side: Side, header: &[u8], number: u64, payload: &[u8]) -> Vec<u8> {
        let keys = initial(&ConnectionId::new(&DESTINATION), side);
        let mut packet = [header, payload, &[0; aead::TAG_BYTES]].concat();
        keys.packet.local.encrypt(number, &mut packet, header.len());
        keys.header.local.encrypt(header.len() - 1 - usize::from(header[0] & 0x03), &mut packet);
        packet
    }

    #[test]
    fn rfc_9001_a2_client_initial() {
        let mut payload = hex!(
            "060040f1010000ed0303ebf8fa56f12939b9584a3896472ec40bb863cfd3e86804fe3a47f06a2b69484c000004130113"
            "02010000c000000010000e00000b6578616d706c652e636f6dff01000100000a00080006001d00170018001000070005"
            "04616c706e000500050100000000003300260024001d00209370b2c9caa47fbabaf4559fedba753de171fa71f50f1ce1"
            "5d43e994ec74d748002b0003020304000d0010000e0403050306030203080408050806002d00020101001c0002400100"
            "3900320408ffffffffffffffff05048000ffff07048000ffff0801100104800075300901100f088394c8f03e51570806"
            "048000ffff"
        )
        .to_vec();
        payload.resize(1162, 0);
        let packet = protect(Side::Client, &hex!("c300000001088394c8f03e5157080000449e00000002"), 2, &payload);
        assert!(
            packet.starts_with(&hex!("c000000001088394c8f03e5157080000449e7b9aec34 d1b1c98dd7689fb8ec11d242b123dc9b"))
        );
        // The tag covers all that lies between.
        assert!(packet.ends_with(&hex!("e221af44860018ab0856972e194cd934")));
    }

    #[test]
    fn rfc_9001_a3_server_initial() {
        let header = hex!("c1000000010008f067a5502a4262b50040750001");
        let payload = hex!(
            "02000000000600405a020000560303eefce7f7b37ba1d1632e96677825ddf73988cfc79825df566dc5430b9a045a1200"
            "130100002e00330024001d00209d3c940d89690b84d08a60993c144eca684d1081287c834d5311bcf32bb9da1a002b00"
            "020304"
        );
        let mut packet = protect(Side::Server, &header, 1, &payload);
        assert!(packet.starts_with(&hex!("cf000000010008f067a5502a4262b5004075c0d9 5a482cd0991cd25b0aac406a5816b639")));
        assert!(packet.ends_with(&hex!("3d20398c276456cbc42158407dd074ee")));

        let client = initial(&ConnectionId::new(&DESTINATION), Side::Client);
        client.header.remote.decrypt(header.len() - 2, &mut packet);
        let mut opened = BytesMut::from(&packet[header.len()..]);
        client.packet.remote.decrypt(1, &packet[..header.len()], &mut opened).unwrap();
        assert_eq!(opened[..], payload);
    }

    #[test]
    fn rfc_9001_a4_retry() {
        let (header, payload) =
            (hex!("ff000000010008f067a5502a4262b5"), hex!("746f6b656e 04a265ba2eff4d829058fb3f0f2496ba"));
        assert!(is_valid_retry(&ConnectionId::new(&DESTINATION), &header, &payload));
        assert!(!is_valid_retry(&ConnectionId::new(&[0; 8]), &header, &payload));
    }
}
