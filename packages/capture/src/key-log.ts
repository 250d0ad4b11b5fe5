import type { Slice, Trace } from '@handshake-lab/engine';
import { bytesToHex } from '@noble/hashes/utils.js';

export function bytesOf({ bytes }: Trace, [offset, length]: Slice): Uint8Array {
  return bytes.subarray(offset, offset + length);
}

/** The TLS secrets in the SSLKEYLOGFILE format (RFC 9850). Both ends of a connection record the same ones. */
export function keyLog(trace: Trace): string {
  const hex = (slice: Slice) => bytesToHex(bytesOf(trace, slice));
  const secrets = trace.secrets.filter(({ label }) => /^[A-Z0-9_]+$/.test(label));
  return [...new Set(secrets.map(({ label, id, value }) => `${label} ${hex(id)} ${hex(value)}\n`))].join('');
}
