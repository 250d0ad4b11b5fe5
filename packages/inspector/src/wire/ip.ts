// IPv4 (RFC 791) and IPv6 (RFC 8200).

import { bigEndian, showCode } from '../bytes.ts';
import type { BitField, Cursor } from '../cursor.ts';
import type { Format } from '../layer.ts';

export const TRANSPORTS = { 6: 'TCP', 17: 'UDP' };
export const HOP_LIMIT_HELP = 'Each router takes one off, and drops the packet at zero.';
const VERSION: BitField = ['version', 4, 'The version of IP.'];

export function showAddress(bytes: Uint8Array): string {
  if (bytes.length === 4) return bytes.join('.');
  const groups = Array.from({ length: bytes.length / 2 }, (_, at) => bigEndian(bytes.subarray(2 * at, 2 * at + 2)));
  const text = groups.map((group) => group.toString(16)).join(':');
  // RFC 5952, 4.2: the longest run of zeros is left out.
  const [zeros] = (text.match(/\b0(:0)+\b/g) ?? []).sort((a, b) => b.length - a.length);
  return zeros ? text.replace(new RegExp(`(^|:)${zeros}(:|$)`), '::') : text;
}

function addresses(cursor: Cursor, size: number): string {
  const source = cursor.bytes('source_address', size, 'The host that sent the packet.', showAddress);
  const destination = cursor.bytes('destination_address', size, 'The host that it is for.', showAddress);
  return `${showAddress(source)} → ${showAddress(destination)}`;
}

function version4(cursor: Cursor): string {
  const first = cursor.bits('version_and_length', 'The version, and the size of this header.', [
    VERSION,
    ['header_length', 4, 'In words of four bytes.', (words) => `${4 * words} bytes`],
  ]);
  cursor.number('type_of_service', 1, 'A priority for routers, and their congestion marks.', showCode);
  cursor.number('total_length', 2, 'The size of the packet with this header.');
  cursor.number('identification', 2, 'Pairs the fragments of one packet.');
  cursor.bits('fragmentation', 'Whether and where the packet is cut.', [
    ['reserved', 1, 'Always zero.'],
    ['dont_fragment', 1, 'A router must drop the packet rather than cut it.'],
    ['more_fragments', 1, 'Another fragment follows.'],
    ['fragment_offset', 13, 'Where this fragment belongs, in units of eight bytes.'],
  ]);
  cursor.number('time_to_live', 1, HOP_LIMIT_HELP);
  cursor.number('protocol', 1, 'What the payload is.', TRANSPORTS);
  cursor.number('header_checksum', 2, 'Shows accidental damage to this header.', showCode);
  const route = addresses(cursor, 4);
  if (first('header_length') > 5)
    cursor.bytes('options', 4 * first('header_length') - 20, 'Seldom used requests to routers.');
  return route;
}

function version6(cursor: Cursor): string {
  cursor.bits('version_and_flow', 'The version, and hints for routers.', [
    VERSION,
    ['traffic_class', 8, 'A priority for routers, and their congestion marks.'],
    ['flow_label', 20, 'Lets routers keep the packets of one flow on one path.'],
  ]);
  cursor.number('payload_length', 2, 'The size of the packet without this header.');
  cursor.number('next_header', 1, 'What the payload is.', TRANSPORTS);
  cursor.number('hop_limit', 1, HOP_LIMIT_HELP);
  return addresses(cursor, 16);
}

const isVersion6 = (packet: Uint8Array) => (packet[0] ?? 0) >> 4 === 6;

export const ipHeaderLength = (packet: Uint8Array) =>
  isVersion6(packet) ? 40 : Math.max(20, 4 * ((packet[0] ?? 0) & 15));

export function ipPacket(packet: Uint8Array): Format {
  const name = isVersion6(packet) ? 'IPv6' : 'IPv4';
  return {
    kind: 'network',
    protocol: name,
    name,
    help: 'Takes a packet from one host to another, with no promise that it arrives.',
    read(cursor) {
      const route = isVersion6(packet) ? version6(cursor) : version4(cursor);
      cursor.bytes('payload', cursor.remaining, 'The TCP segment or UDP datagram.');
      return route;
    },
  };
}
