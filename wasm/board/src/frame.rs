//! Frames: COBS between zeros, with a CRC.

use alloc::vec;
use alloc::vec::Vec;

use crc::{CRC_32_ISO_HDLC, Crc};

pub const MOST_PAYLOAD: usize = 32_768;
const OVERHEAD: usize = 6;
const MOST_ENCODED: usize = cobs::max_encoding_length(MOST_PAYLOAD + OVERHEAD);
static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

pub mod kind {
    pub const HELLO: u8 = 0x01;
    pub const SELF_TEST: u8 = 0x02;
    pub const MEASURE: u8 = 0x03;
    pub const RUN: u8 = 0x04;
    pub const REPLY: u8 = 0x80;
    pub const ERROR: u8 = 0x81;
    pub const WORKING: u8 = 0x82;
    pub const LOG: u8 = 0x83;
    pub const STARTED: u8 = 0x84;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub kind: u8,
    pub sequence: u8,
    pub payload: Vec<u8>,
}

impl Frame {
    pub fn encode(&self) -> Vec<u8> {
        let mut line = vec![0; Self::room_for(self.payload.len())];
        let length = Self::encode_into(self.kind, self.sequence, &self.payload, &mut line).len();
        line.truncate(length);
        line
    }

    pub const fn room_for(payload_bytes: usize) -> usize {
        cobs::max_encoding_length(payload_bytes + OVERHEAD) + 3
    }

    /// Needs no heap, so that a firmware can still say that it has run out. Empty if `line` has too little room.
    pub fn encode_into<'a>(kind: u8, sequence: u8, payload: &[u8], line: &'a mut [u8]) -> &'a [u8] {
        if line.len() < Self::room_for(payload.len()) {
            return &[];
        }
        let mut encoder = cobs::CobsEncoder::new(&mut line[1..]);
        for part in [&[kind, sequence], payload, &check(kind, sequence, payload).to_le_bytes()] {
            encoder.push(part).expect("there is room");
        }
        let end = 1 + encoder.finalize();
        (line[0], line[end]) = (0, 0);
        &line[..=end]
    }

    pub(crate) fn check(&self) -> u32 {
        check(self.kind, self.sequence, &self.payload)
    }

    fn decode(mut body: Vec<u8>) -> Option<Self> {
        let length = cobs::decode_in_place(&mut body).ok()?;
        let (&[kind, sequence, ref payload @ ..], sum) = body[..length].split_last_chunk()? else { return None };
        if payload.len() > MOST_PAYLOAD || check(kind, sequence, payload) != u32::from_le_bytes(*sum) {
            return None;
        }
        body.truncate(length - sum.len());
        body.drain(..2);
        Some(Self { kind, sequence, payload: body })
    }
}

fn check(kind: u8, sequence: u8, payload: &[u8]) -> u32 {
    let mut digest = CRC.digest();
    digest.update(&[kind, sequence]);
    digest.update(payload);
    digest.finalize()
}

/// Finds the frames in one port's bytes, and drops everything else.
#[derive(Default)]
pub struct Decoder {
    body: Vec<u8>,
    overlong: bool,
}

impl Decoder {
    pub fn push(&mut self, byte: u8) -> Option<Frame> {
        if byte == 0 {
            return Frame::decode(core::mem::take(self).body);
        }
        if self.body.len() == MOST_ENCODED {
            *self = Self { body: Vec::new(), overlong: true };
        }
        if !self.overlong {
            // Doubling would let a line of noise take twice the longest frame from a small heap.
            if self.body.len() == self.body.capacity() {
                self.body.reserve_exact(1024);
            }
            self.body.push(byte);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use hex_literal::hex;
    use lab_fuzz::{damage, fuzz, pick};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn decode(line: &[u8]) -> Vec<Frame> {
        let mut decoder = Decoder::default();
        line.iter().filter_map(|byte| decoder.push(*byte)).collect()
    }

    fn frames() -> impl Strategy<Value = Frame> {
        let payload = prop_oneof![prop::collection::vec(0..3u8, 0..600), prop::collection::vec(1..=255u8, 240..520)];
        (any::<u8>(), any::<u8>(), payload).prop_map(|(kind, sequence, payload)| Frame { kind, sequence, payload })
    }

    /// The CRC is zlib's.
    #[test]
    fn the_documented_hello() {
        assert_eq!(Frame { kind: kind::HELLO, sequence: 1, payload: vec![] }.encode(), hex!("00 07 0101 2813c52f 00"));
    }

    #[test]
    fn the_longest_frame_passes_and_a_longer_one_does_not() {
        let frame = |length| Frame { kind: kind::RUN, sequence: 1, payload: vec![7; length] };
        let line = [MOST_PAYLOAD + 1, 3 * MOST_PAYLOAD, MOST_PAYLOAD].map(|length| frame(length).encode()).concat();
        assert_eq!(decode(&line), [frame(MOST_PAYLOAD)]);
    }

    #[test]
    fn arbitrary_bytes_make_up_no_frame_hide_none_and_take_bounded_memory() {
        // Four bytes of ones are their own CRC-32, so damage can write this frame. Its kind means nothing.
        let all_ones = Frame { kind: 0xff, sequence: 0xff, payload: vec![0xff; 2] };
        fuzz(200, |mut random| {
            let mut decoder = Decoder::default();
            for _ in 0..8 {
                let most = if random.chance(0.02) { MOST_PAYLOAD } else { *pick(&[0, 8, 300, 1100], &mut random) };
                let mut payload = vec![0; random.below(most as u64 + 1) as usize];
                random.fill(&mut payload);
                let frame = Frame { kind: random.next_u64() as u8, sequence: random.next_u64() as u8, payload };
                let mut noise = frame.encode();
                match random.below(50) {
                    0 => noise = vec![1 + random.below(255) as u8; random.below(3 * MOST_ENCODED as u64) as usize],
                    1..20 => random.fill(&mut noise),
                    _ => damage(&mut noise, &mut random),
                }
                let mut last = None;
                for byte in [noise, frame.encode()].concat() {
                    last = decoder.push(byte);
                    // Damage may leave the frame whole.
                    assert!(last.as_ref().is_none_or(|found| [&frame, &all_ones].contains(&found)), "{last:?}");
                    assert!(decoder.body.capacity() < MOST_ENCODED + 1024);
                }
                assert_eq!(last, Some(frame));
            }
        });
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_frame_is_found_between_any_noise(noise in any::<[Vec<u8>; 2]>(), frame in frames()) {
            prop_assert_eq!(decode(&[&noise[0][..], &frame.encode(), &noise[1]].concat()), [frame]);
        }

        #[test]
        fn a_damaged_frame_is_dropped_and_the_next_is_found(
            frames in [frames(), frames()], place in any::<prop::sample::Index>(), flip in 1..=255u8, is_cut in any::<bool>(),
        ) {
            let mut line = frames[0].encode();
            let place = 1 + place.index(line.len() - 3);
            if is_cut { line.truncate(place) } else { line[place] ^= flip }
            prop_assert_eq!(decode(&[line, frames[1].encode()].concat()), &frames[1..]);
        }
    }
}
