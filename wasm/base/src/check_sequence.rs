//! IEEE 802.15.4's frame check sequence, which both the link and the layer-2 protocols append.

use alloc::vec::Vec;

/// Appends the ITU-T CRC-16 (IEEE 802.15.4-2015, 7.2.10).
pub fn with_check_sequence(mut frame: Vec<u8>) -> Vec<u8> {
    let check = frame.iter().fold(0u16, |check, &byte| {
        let mixed = byte ^ check as u8;
        let mixed = u16::from(mixed ^ mixed << 4);
        check >> 8 ^ mixed << 8 ^ mixed << 3 ^ mixed >> 4
    });
    frame.extend(check.to_le_bytes());
    frame
}
