import { bytesToHex } from '@noble/hashes/utils.js';

export { equalBytes } from '@noble/ciphers/utils.js';
export { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';

export const NOTHING: Uint8Array = new Uint8Array();

export const bigEndian = (bytes: Uint8Array) => bytes.reduce((value, byte) => value * 256 + byte, 0);

export const toBigEndian = (value: number, length: number) =>
  Uint8Array.from({ length }, (_, index) => Math.floor(value / 256 ** (length - 1 - index)) % 256);

export const xor = (bytes: Uint8Array, mask: Uint8Array) => bytes.map((byte, index) => byte ^ (mask[index] ?? 0));

/** A copy of `bytes` with `part` written over it. */
export function overlay(bytes: Uint8Array, at: number, part: Uint8Array): Uint8Array {
  const copy = bytes.slice();
  copy.set(part, at);
  return copy;
}

const SHOWN_BYTES = 32;
const SHOWN_CHARACTERS = 64;

export const showHex = (bytes: Uint8Array) =>
  bytesToHex(bytes.subarray(0, SHOWN_BYTES)) + (bytes.length > SHOWN_BYTES ? '…' : '');

export const printable = (byte: number) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '·');

export const showText = (bytes: Uint8Array) =>
  Array.from(bytes.subarray(0, SHOWN_CHARACTERS), printable).join('') + (bytes.length > SHOWN_CHARACTERS ? '…' : '');

export const showSize = (length: number) => `${length.toLocaleString('en')} ${length === 1 ? 'byte' : 'bytes'}`;

export const showCode = (code: number) => `0x${code.toString(16).padStart(code > 0xff ? 4 : 2, '0')}`;

/** noble throws on a wrong tag, and on a key or point that is none. For an onlooker each means "does not open". */
export function attempt<T>(work: () => T): T | null {
  try {
    return work();
  } catch {
    return null;
  }
}
