// A TLS 1.2 ticket crosses the link in the clear, and holds the master secret sealed under the server's ticket key.

import type { Secret, Slice, Trace } from '@handshake-lab/engine';
import { Inspection, layersIn } from '@handshake-lab/inspector';
import { gcm } from '@noble/ciphers/aes.js';

export const TICKET_KEY = 'ticket key';
const NONCE_BYTES = 12;
const MASTER_BYTES = 48;

function unseal(key: Uint8Array, ticket: Uint8Array): Uint8Array[] {
  try {
    return [gcm(key, ticket.subarray(0, NONCE_BYTES)).decrypt(ticket.subarray(NONCE_BYTES)).subarray(0, MASTER_BYTES)];
  } catch {
    return [];
  }
}

/** Adds the master secrets of the tickets that `secrets` open. A secret is a slice of its trace, which grows by them. */
export function openTickets(trace: Trace, secrets: Secret[]): [Trace, Secret[]] {
  const keys = secrets.filter(({ label }) => label === TICKET_KEY);
  if (keys.length === 0) return [trace, secrets];
  const added: number[] = [];
  const append = (bytes: Uint8Array): Slice => [trace.bytes.length + added.push(...bytes) - bytes.length, bytes.length];
  const masters = new Inspection(trace, []).sessions().flatMap((session) => {
    const layers = layersIn(session);
    const get = (message: string, path: string) => layers.find(({ name }) => name === message)?.get(path);
    const [random, ticket] = [get('ClientHello', 'random'), get('NewSessionTicket', 'ticket')];
    if (!random || !ticket) return [];
    return keys
      .flatMap(({ value: [start, length] }) => unseal(trace.bytes.subarray(start, start + length), ticket))
      .map((master) => ({ host: session.server, label: 'CLIENT_RANDOM', id: append(random), value: append(master) }));
  });
  const bytes = new Uint8Array(trace.bytes.length + added.length);
  bytes.set(trace.bytes);
  bytes.set(added, trace.bytes.length);
  return [{ ...trace, bytes }, [...secrets, ...masters]];
}
