//! MAC frames with short addresses in one PAN (IEEE 802.15.4-2015, 7.2 and 7.3).

use lab_base::with_check_sequence;

use super::MacKind;

const PAN_ID: u16 = 0xcafe;
const HEADER_BYTES: usize = 9;
const CHECK_SEQUENCE_BYTES: usize = 2;
/// aMaxPhyPacketSize.
const LARGEST_FRAME: usize = 127;
pub const LARGEST_PAYLOAD: usize = LARGEST_FRAME - HEADER_BYTES - CHECK_SEQUENCE_BYTES;

const DATA: u16 = 1;
const ACK: u16 = 2;
const ACK_REQUEST: u16 = 1 << 5;
const PAN_ID_COMPRESSION: u16 = 1 << 6;
const HAS_ELEMENTS: u16 = 1 << 9;
const SHORT_ADDRESSES: u16 = 2 << 10 | 2 << 14;
const VERSION_2006: u16 = 1 << 12;
const VERSION_2015: u16 = 2 << 12;
/// The Time Correction element (7.4.2.7), saying that the frame came on time.
const ON_TIME: [u8; 4] = [0x02, 0x0f, 0, 0];

/// The short addresses of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    pub source: u16,
    pub destination: u16,
}

pub fn data(mac: MacKind, sequence: u8, hop: Hop, payload: &[u8]) -> Vec<u8> {
    let version = if mac == MacKind::Tsch { VERSION_2015 } else { VERSION_2006 };
    let mut frame = Vec::with_capacity(HEADER_BYTES + payload.len() + CHECK_SEQUENCE_BYTES);
    frame.extend((DATA | ACK_REQUEST | PAN_ID_COMPRESSION | SHORT_ADDRESSES | version).to_le_bytes());
    frame.push(sequence);
    frame.extend([PAN_ID, hop.destination, hop.source].into_iter().flat_map(u16::to_le_bytes));
    frame.extend(payload);
    with_check_sequence(frame)
}

/// Reads a frame made by [`data`].
pub fn parse_data(frame: &[u8]) -> Option<(Hop, &[u8])> {
    let (header, payload) = without_check_sequence(frame).split_first_chunk::<HEADER_BYTES>()?;
    let address = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
    Some((Hop { destination: address(5), source: address(7) }, payload))
}

/// TSCH answers with an enhanced acknowledgement, which keeps the sender's clock in step.
pub fn acknowledgement(mac: MacKind, frame: &[u8]) -> Vec<u8> {
    let sequence = frame.get(2).copied().unwrap_or_default();
    with_check_sequence(match mac {
        MacKind::Csma => [&ACK.to_le_bytes()[..], &[sequence]].concat(),
        MacKind::Tsch => [&(ACK | HAS_ELEMENTS | VERSION_2015).to_le_bytes()[..], &[sequence], &ON_TIME].concat(),
    })
}

fn without_check_sequence(frame: &[u8]) -> &[u8] {
    &frame[..frame.len().saturating_sub(CHECK_SEQUENCE_BYTES)]
}

#[cfg(test)]
mod tests {
    use smoltcp::wire::{Ieee802154Address, Ieee802154Frame};

    use super::*;

    #[test]
    fn the_acknowledgement_is_the_standards_example() {
        assert_eq!(acknowledgement(MacKind::Csma, &[0, 0, 0x6a]), [0x02, 0x00, 0x6a, 0xe4, 0x79]);
    }

    #[test]
    fn smoltcp_reads_a_full_data_frame() {
        let bytes = data(MacKind::Csma, 7, Hop { source: 0x0102, destination: 0 }, &[9; LARGEST_PAYLOAD]);
        let frame = Ieee802154Frame::new_checked(without_check_sequence(&bytes)).unwrap();
        assert_eq!((bytes.len(), frame.sequence_number(), frame.ack_request()), (127, Some(7), true));
        assert_eq!(frame.src_addr(), Some(Ieee802154Address::Short([1, 2])));
        assert_eq!(frame.payload(), Some(&[9; 116][..]));
    }
}
