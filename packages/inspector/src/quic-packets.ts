import { ecb, gcm } from '@noble/ciphers/aes.js';
import { chacha20, chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { expand, extract } from '@noble/hashes/hkdf.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { concatBytes, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { Reader } from './reader.ts';

const LONG_TYPES = ['initial', '0-rtt', 'handshake', 'retry'] as const;
/** RFC 9001, 5.2 */
const INITIAL_SALT = hexToBytes('38762cf7f55934b34d179ae6a4c80cadccbb7f0a');

export interface QuicPacket {
  type: (typeof LONG_TYPES)[number] | '1-rtt';
  destination: Uint8Array;
  bytes: Uint8Array;
  /** Where the packet number begins. */
  numberAt: number;
}

export interface Protection {
  /** Without one the header is in the clear. */
  mask?(sample: Uint8Array): Uint8Array;
  open(payload: Uint8Array, header: Uint8Array, number: Uint8Array): Uint8Array;
}

/** The packets of one datagram (RFC 9000, 12.2). Short headers do not state their connection ID's length. */
export function splitDatagram(datagram: Uint8Array, idLength: number): QuicPacket[] {
  if (datagram.length === 0) return [];
  const reader = new Reader(datagram);
  const flags = reader.number(1);
  const type = flags & 0x80 ? LONG_TYPES[(flags >> 4) & 3] : undefined;
  if (!type) return [{ type: '1-rtt', destination: reader.bytes(idLength), bytes: datagram, numberAt: 1 + idLength }];
  reader.bytes(4);
  const destination = reader.bytes(reader.number(1));
  reader.bytes(reader.number(1));
  if (type === 'retry') return [{ type, destination, bytes: datagram, numberAt: datagram.length }];
  if (type === 'initial') reader.bytes(reader.varint());
  const length = reader.varint();
  const numberAt = reader.position;
  const packet = { type, destination, bytes: datagram.subarray(0, numberAt + length), numberAt };
  return [packet, ...splitDatagram(datagram.subarray(numberAt + length), idLength)];
}

/** The frames' bytes (RFC 9001, 5.3 and 5.4), for a packet whose number is short enough to be sent whole. */
export function openPacket({ bytes, numberAt, type }: QuicPacket, protection: Protection): Uint8Array {
  const mask = protection.mask?.(bytes.subarray(numberAt + 4, numberAt + 20)) ?? new Uint8Array(5);
  const flags = (bytes[0] ?? 0) ^ ((mask[0] ?? 0) & (type === '1-rtt' ? 0x1f : 0x0f));
  const end = numberAt + 1 + (flags & 3);
  const number = xor(bytes.subarray(numberAt, end), mask.subarray(1));
  return protection.open(
    bytes.subarray(end),
    concatBytes(Uint8Array.of(flags), bytes.subarray(1, numberAt), number),
    number,
  );
}

export function xor(bytes: Uint8Array, mask: Uint8Array): Uint8Array {
  return bytes.map((byte, index) => byte ^ (mask[index] ?? 0));
}

const nonce = (iv: Uint8Array, number: Uint8Array) => xor(iv, concatBytes(new Uint8Array(12 - number.length), number));

export function initialProtection(firstDestination: Uint8Array, sender: 'client' | 'server'): Protection {
  const expandLabel = (secret: Uint8Array, label: string, length: number) => {
    const text = utf8ToBytes(`tls13 ${label}`);
    return expand(sha256, secret, Uint8Array.of(0, length, text.length, ...text, 0), length);
  };
  const secret = expandLabel(extract(sha256, firstDestination, INITIAL_SALT), `${sender} in`, 32);
  return {
    mask: (sample) => ecb(expandLabel(secret, 'quic hp', 16), { disablePadding: true }).encrypt(sample),
    open: (payload, header, number) =>
      gcm(expandLabel(secret, 'quic key', 16), nonce(expandLabel(secret, 'quic iv', 12), number), header).decrypt(
        payload,
      ),
  };
}

export function chachaProtection(key: Uint8Array, iv: Uint8Array, headerKey: Uint8Array): Protection {
  return {
    mask(sample) {
      const counter = new DataView(sample.buffer, sample.byteOffset).getUint32(0, true);
      return chacha20(headerKey, sample.slice(4), new Uint8Array(5), undefined, counter);
    },
    open: (payload, header, number) => chacha20poly1305(key, nonce(iv, number), header).decrypt(payload),
  };
}
