//! 6LoWPAN header compression (RFC 6282). smoltcp reads the headers; it cannot write them with contexts.

use smoltcp::wire::{
    Ieee802154Address, IpProtocol, Ipv6Packet, Ipv6Repr, SixlowpanAddressContext, SixlowpanIphcPacket,
    SixlowpanIphcRepr, SixlowpanNextHeader, SixlowpanUdpNhcPacket,
};

use super::frame::Hop;

/// Context 0 is the prefix of the PAN, and context 1 that of the server's side.
const CONTEXTS: [SixlowpanAddressContext; 2] =
    [SixlowpanAddressContext([0xfd, 0, 0, 0, 0, 0, 0, 1]), SixlowpanAddressContext([0xfd, 0, 0, 0, 0, 0, 0, 0])];
/// How an interface identifier made from a short address begins (3.2.2).
const FROM_SHORT_ADDRESS: [u8; 6] = [0, 0, 0, 0xff, 0xfe, 0];

/// RFC 4944, 5.1.
const UNCOMPRESSED: u8 = 0x41;
/// The IPHC dispatch, with traffic class and flow label elided.
const IPHC: u8 = 0b0111_1000;
const NEXT_HEADER_COMPRESSED: u8 = 1 << 2;
const HAS_CONTEXT_IDS: u8 = 1 << 7;
/// A UDP header with its ports and checksum in line (4.3.3).
const UDP: u8 = 0xf0;
const IPV6_BYTES: usize = 40;
const UDP_BYTES: usize = 8;

/// What stands for the first bytes of a packet.
pub struct Header {
    pub bytes: Vec<u8>,
    /// How many bytes of the packet it replaces, a multiple of 8.
    pub replaces: usize,
}

impl Header {
    pub fn uncompressed() -> Self {
        Self { bytes: vec![UNCOMPRESSED], replaces: 0 }
    }

    /// A packet with a traffic class or a flow label, which no host here sets, stays uncompressed.
    pub fn compressed(packet: &[u8], hop: Hop) -> Self {
        let Some((ip, payload)) = packet.split_first_chunk::<IPV6_BYTES>() else { return Self::uncompressed() };
        let has_length = |field: &[u8]| usize::from(u16::from_be_bytes([field[0], field[1]])) == payload.len();
        if ip[..4] != [0x60, 0, 0, 0] || !has_length(&ip[4..]) {
            return Self::uncompressed();
        }
        let (next_header, hop_limit) = (ip[6], ip[7]);
        let udp = payload.first_chunk::<UDP_BYTES>();
        let udp = udp.filter(|udp| IpProtocol::from(next_header) == IpProtocol::Udp && has_length(&udp[4..]));
        let source = Address::compress(&ip[8..24], hop.source);
        let destination = Address::compress(&ip[24..], hop.destination);

        let mut bytes = vec![IPHC, source.mode << 4 | destination.mode];
        if source.context | destination.context != 0 {
            bytes[1] |= HAS_CONTEXT_IDS;
            bytes.push(source.context << 4 | destination.context);
        }
        match udp {
            Some(_) => bytes[0] |= NEXT_HEADER_COMPRESSED,
            None => bytes.push(next_header),
        }
        match [1, 64, 255].iter().position(|usual| *usual == hop_limit) {
            Some(index) => bytes[0] |= index as u8 + 1,
            None => bytes.push(hop_limit),
        }
        bytes.extend(source.in_line.iter().chain(destination.in_line));
        if let Some(udp) = udp {
            bytes.extend([UDP].iter().chain(&udp[..4]).chain(&udp[6..]));
        }
        Self { bytes, replaces: IPV6_BYTES + udp.map_or(0, |udp| udp.len()) }
    }
}

struct Address<'a> {
    /// The context flag and the address mode: SAC and SAM, or DAC and DAM.
    mode: u8,
    context: u8,
    in_line: &'a [u8],
}

impl<'a> Address<'a> {
    fn compress(address: &'a [u8], short_address: u16) -> Self {
        let (prefix, identifier) = address.split_at(8);
        let Some(context) = CONTEXTS.iter().position(|context| context.0 == prefix) else {
            return Self { mode: 0, context: 0, in_line: address };
        };
        let (mode, in_line) = match identifier.strip_prefix(&FROM_SHORT_ADDRESS) {
            Some(short) if short == short_address.to_be_bytes() => (0b111, &[][..]),
            Some(short) => (0b110, short),
            None => (0b101, identifier),
        };
        Self { mode, context: context as u8, in_line }
    }
}

/// Restores the start of a packet of `size` bytes, or without a size the whole of one.
pub fn decompress(bytes: &[u8], hop: Hop, size: Option<usize>) -> Option<Vec<u8>> {
    if let [UNCOMPRESSED, packet @ ..] = bytes {
        return Some(packet.into());
    }
    let iphc = SixlowpanIphcPacket::new_checked(bytes).ok()?;
    let short = |address: u16| Some(Ieee802154Address::Short(address.to_be_bytes()));
    let header = SixlowpanIphcRepr::parse(&iphc, short(hop.source), short(hop.destination), &CONTEXTS).ok()?;
    let (next_header, udp, rest) = match header.next_header {
        SixlowpanNextHeader::Uncompressed(protocol) => (protocol, None, iphc.payload()),
        SixlowpanNextHeader::Compressed => {
            let udp = SixlowpanUdpNhcPacket::new_checked(iphc.payload()).ok()?;
            (IpProtocol::Udp, Some((udp.src_port(), udp.dst_port(), udp.checksum()?)), udp.payload())
        }
    };
    let payload_len = match size {
        Some(size) => size.checked_sub(IPV6_BYTES)?,
        None => udp.map_or(0, |_| UDP_BYTES) + rest.len(),
    };

    let mut packet = vec![0; IPV6_BYTES];
    let SixlowpanIphcRepr { src_addr, dst_addr, hop_limit, .. } = header;
    Ipv6Repr { src_addr, dst_addr, next_header, payload_len, hop_limit }.emit(&mut Ipv6Packet::new_unchecked(&mut packet));
    if let Some((source, destination, checksum)) = udp {
        packet.extend([source, destination, payload_len as u16, checksum].into_iter().flat_map(u16::to_be_bytes));
    }
    packet.extend(rest);
    Some(packet)
}
