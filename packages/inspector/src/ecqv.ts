// Follows ECQV key management from the frames on the wire and the children's private keys.
// docs/protocols/ecqv-kmp.md has the wire format.

import type { Packet, Slice, Trace } from '@handshake-lab/engine';
import { concatBytes, equalBytes, hexToBytes } from '@noble/curves/utils.js';
import { cbcMac, deriveKey, openCcmStar, preLinkKey, reconstruct, SUITES, type Suite } from './ecqv-keys.ts';

const COORDINATOR = 0;
const HEADER_BYTES = 21;
const SECURITY_HEADER_BYTES = 6;
const NONCE_BYTES = 16;
const SECURED = 1 << 3;
const CRYPTO_ELEMENT = 0x10;
const AUTHENTICATION_ELEMENT = 0x11;

export interface EcqvParty {
  identity: Uint8Array;
  nonce: Uint8Array;
  certificate: Uint8Array;
  /** Reconstructed from an implicit certificate, or read from an explicit one without checking its signature. */
  publicKey: Uint8Array;
  /** Whether it sent the authentication field that the pre-link key gives. */
  authenticated: boolean;
}

export interface EcqvSession {
  /** The child's host. */
  host: number;
  child: EcqvParty;
  coordinator: EcqvParty;
  preLinkKey: Uint8Array;
  linkKey: Uint8Array;
  /** The data frames under this key; the payload is `null` if the MIC is wrong. */
  frames: { packet: number; payload: Uint8Array | null }[];
}

interface Frame {
  packet: Packet;
  /** Without the check sequence. */
  bytes: Uint8Array;
  body: Uint8Array;
  identity: Uint8Array;
  /** The id of its header element; `null` in a data frame. */
  element: number | null;
}

/** Every key agreement of a `real` run in which the child got as far as using its private key. */
export function followEcqv(trace: Trace): EcqvSession[] {
  const { curve, key } = trace.notes.find(({ topic }) => topic === 'ecqv.authority')?.data ?? {};
  if ((curve !== 'secp160r1' && curve !== 'p256') || typeof key !== 'string') return [];
  const slice = ([offset, length]: Slice) => trace.bytes.subarray(offset, offset + length);
  const frames = trace.packets.map((packet) => readFrame(packet, slice(packet.bytes)));
  const secrets = trace.secrets.filter(({ host, label }) => host !== COORDINATOR && label.endsWith(' private key'));
  return [...new Map(secrets.map(({ host, value }) => [host, slice(value)]))].flatMap(([host, privateKey]) => {
    const own = frames.filter(({ packet }) => packet.from === host || packet.to === host);
    return exchanges(own).flatMap(
      (exchange) => recompute(SUITES[curve], hexToBytes(key), host, privateKey, exchange) ?? [],
    );
  });
}

function readFrame(packet: Packet, whole: Uint8Array): Frame {
  const bytes = whole.subarray(0, -2);
  const body = bytes.subarray(HEADER_BYTES);
  const element = (bytes[0] ?? 0) & SECURED ? null : ((body[1] ?? 0) << 1) | ((body[0] ?? 0) >> 7);
  return { packet, bytes, body, element, identity: bytes.slice(HEADER_BYTES - 8, HEADER_BYTES).reverse() };
}

/** Sorts one child's frames by the exchange that they belong to. Its hello belongs to every answer that it got. */
function exchanges(frames: Frame[]): Frame[][] {
  const answers = frames.filter(({ packet, element }) => packet.from === COORDINATOR && element === CRYPTO_ELEMENT);
  const distinct = new Map(
    answers.map((answer) => [`${answer.packet.connection} ${answer.body.subarray(2, 4)}`, answer]),
  );
  return [...distinct.values()].map(({ packet: { connection }, body: [, , child, coordinator] }) =>
    frames.filter(({ packet, element, body }) => {
      if (packet.connection !== connection) return false;
      if (element === null) return body[SECURITY_HEADER_BYTES - 1] === coordinator;
      return body[2] === child && (body[3] === coordinator || body[3] === 0);
    }),
  );
}

function readHello(suite: Suite, authority: Uint8Array, frames: Frame[]) {
  const pieces = frames.filter(({ element }) => element === CRYPTO_ELEMENT);
  const [first] = pieces;
  const ordered = Array.from({ length: first?.body[5] ?? 0 }, (_, index) =>
    pieces.find(({ body }) => body[4] === index),
  );
  if (!first || !ordered.every((piece) => piece !== undefined)) return null;
  const whole = concatBytes(...ordered.map(({ body }) => body.subarray(6)));
  const [nonce, certificate] = [whole.subarray(0, NONCE_BYTES), whole.subarray(NONCE_BYTES)];
  const point = certificate.subarray(0, suite.pointBytes);
  const { identity } = first;
  const publicKey = certificate.length > point.length ? point : reconstruct(suite, point, identity, authority);
  const field = frames.find(({ element }) => element === AUTHENTICATION_ELEMENT)?.body.subarray(4);
  return { party: { identity, nonce, certificate, publicKey }, point, field, number: first.body.subarray(3, 4) };
}

function recompute(suite: Suite, authority: Uint8Array, host: number, privateKey: Uint8Array, frames: Frame[]) {
  const [a, b] = [host, COORDINATOR].map((sender) =>
    readHello(
      suite,
      authority,
      frames.filter(({ packet }) => packet.from === sender),
    ),
  );
  if (!a || !b) return null;
  const pre = preLinkKey(suite, privateKey, b.party.publicKey);
  const linkKey = deriveKey(suite, b.number, pre, a.party.nonce, b.party.nonce);
  const judged = ({ party, point, field }: typeof a, peer: typeof a): EcqvParty => {
    const expected = cbcMac(pre, point, peer.point, party.nonce, peer.party.nonce);
    return { ...party, authenticated: field !== undefined && equalBytes(field, expected) };
  };
  const open = ({ packet, bytes, body, identity }: Frame) => {
    const nonce = Uint8Array.of(...identity, ...body.slice(1, 5).reverse(), (body[0] ?? 0) & 7);
    const header = bytes.subarray(0, HEADER_BYTES + SECURITY_HEADER_BYTES);
    return { packet: packet.number, payload: openCcmStar(linkKey, nonce, header, bytes.subarray(header.length)) };
  };
  const data = frames.filter(({ element }) => element === null).map(open);
  return { host, child: judged(a, b), coordinator: judged(b, a), preLinkKey: pre, linkKey, frames: data };
}
