import type { Slice, Trace } from '@handshake-lab/engine';
import { p256 } from '@noble/curves/nist.js';
import { bytesToHex, concatBytes } from '@noble/hashes/utils.js';
import { dataFrames } from './quic-frames.ts';
import { initialProtection, openPacket, type Protection, type QuicPacket, splitDatagram, xor } from './quic-packets.ts';
import { agree, hardenedSchedule, publishedSchedule, type Schedule, transcript } from './qupkiot-keys.ts';
import { Reader } from './reader.ts';

export type QupkiotVariant = 'published' | 'hardened';

export interface QupkiotSession {
  resumed: boolean;
  deviceNonce: Uint8Array;
  serverNonce: Uint8Array;
  /** The published variant's key, or the secret from which the hardened one's keys come. */
  secret: Uint8Array;
  /** What each side's echo decrypts to. */
  echoes: { device: Uint8Array; server: Uint8Array };
  /** The stream data that each side sent. */
  request: Uint8Array;
  response: Uint8Array;
}

interface Agreement {
  deviceNonce: Uint8Array;
  serverNonce: Uint8Array;
  shared: [Uint8Array, ...Uint8Array[]];
  early?: Schedule;
}

/** The private key of a public one. */
type KeyRing = (point: Uint8Array) => Uint8Array;

const SERVER = 0;
const CONNECTION_ID_BYTES = 8;
const [HEADER_BYTES, POINT_BYTES, NONCE_BYTES, TICKET_BYTES, IDENTIFIER_BYTES] = [3, 65, 8, 16, 20];
const RESUME = 6;

/**
 * Recomputes a device's sessions from the wire and the run's private keys alone, and decrypts their data. It follows
 * connections without loss, Retry or key updates, and throws on others.
 */
export function followQupkiot(trace: Trace, device: number, variant: QupkiotVariant): QupkiotSession[] {
  const bytes = ([offset, length]: Slice) => trace.bytes.slice(offset, offset + length);
  const privateKeys = trace.secrets.filter(({ label }) => label === 'p256 private key');
  const byPoint = new Map(
    privateKeys.map(({ value }) => [bytesToHex(p256.getPublicKey(bytes(value), false)), bytes(value)]),
  );
  const ring: KeyRing = (point) => required(byPoint.get(bytesToHex(point)), 'a private key');
  // The server's long-lived key is the first that it uses.
  const serverKey = bytes(
    required(
      privateKeys.find(({ host }) => host === SERVER),
      'the server’s key',
    ).value,
  );
  const sent = (connection: number, from: number, to: number) =>
    trace.packets
      .filter((packet) => packet.connection === connection && packet.from === from && packet.to === to)
      .flatMap((packet) => splitDatagram(bytes(packet.bytes).slice(packet.headerLength), CONNECTION_ID_BYTES));

  let ticketSecret: Uint8Array | undefined;
  return trace.connections.flatMap(({ host }, index) => {
    if (host !== device) return [];
    const [up, down] = [sent(index, device, SERVER), sent(index, SERVER, device)];
    const { destination } = required(up[0], 'a first packet');
    const hello = read(up, 'initial', initialProtection(destination, 'client'), 'crypto');
    const reply = read(down, 'initial', initialProtection(destination, 'server'), 'crypto');
    const resumed = hello[0] === RESUME;
    const { deviceNonce, serverNonce, shared, early } = resumed
      ? resume(variant, hello, reply, required(ticketSecret, 'an earlier session'), ring)
      : greet(variant, hello, reply, serverKey, ring);
    const schedule =
      variant === 'published'
        ? publishedSchedule(shared[0], xor(deviceNonce, serverNonce))
        : hardenedSchedule(transcript(hello, reply), ...shared);
    ticketSecret = schedule.resumptionSecret();

    const echo = (packets: QuicPacket[], label: string) =>
      schedule.open(label, body(read(packets, 'handshake', { open: (payload) => payload }, 'crypto')).rest());
    const request = concatBytes(
      early ? read(up, '0-rtt', early.packets('early data'), 'streams') : new Uint8Array(),
      read(up, '1-rtt', schedule.packets('device data'), 'streams'),
    );
    const response = read(down, '1-rtt', schedule.packets('server data'), 'streams');
    const echoes = { device: echo(up, 'device echo'), server: echo(down, 'server echo') };
    return [{ resumed, deviceNonce, serverNonce, secret: schedule.secret, echoes, request, response }];
  });
}

function greet(
  variant: QupkiotVariant,
  hello: Uint8Array,
  reply: Uint8Array,
  serverKey: Uint8Array,
  ring: KeyRing,
): Agreement {
  const open = (envelope: Reader, key: Uint8Array, label: string) => {
    const share = envelope.bytes(POINT_BYTES);
    const shared = agree(key, share);
    return { share, shared, text: new Reader(hardenedSchedule(share, shared).open(label, envelope.rest())) };
  };
  const first = open(afterParameters(hello), serverKey, 'hello');
  first.text.bytes(IDENTIFIER_BYTES);
  const deviceKey = ring(first.text.bytes(POINT_BYTES));
  const second = open(body(reply), deviceKey, 'reply');
  const serverPoint = second.text.bytes(POINT_BYTES);
  return {
    deviceNonce: first.text.bytes(NONCE_BYTES),
    serverNonce: second.text.bytes(NONCE_BYTES),
    shared:
      variant === 'published'
        ? [agree(deviceKey, serverPoint)]
        : [first.shared, second.shared, agree(ring(first.share), second.share)],
  };
}

function resume(
  variant: QupkiotVariant,
  hello: Uint8Array,
  reply: Uint8Array,
  secret: Uint8Array,
  ring: KeyRing,
): Agreement {
  const [first, second] = [afterParameters(hello), body(reply)];
  const ticket = first.bytes(TICKET_BYTES);
  if (variant === 'published') {
    const deviceNonce = publishedSchedule(secret, ticket.slice(0, NONCE_BYTES)).open('resume', first.rest());
    const text = publishedSchedule(secret, ticket.slice(NONCE_BYTES)).open('resumed', second.rest());
    const early = publishedSchedule(secret, deviceNonce);
    return { deviceNonce, serverNonce: text.slice(0, NONCE_BYTES), shared: [secret], early };
  }
  const [deviceShare, serverShare] = [first.bytes(POINT_BYTES), second.bytes(POINT_BYTES)];
  const nonce = (share: Uint8Array, label: string, sealed: Reader) =>
    hardenedSchedule(concatBytes(ticket, share), secret).open(label, sealed.rest()).slice(0, NONCE_BYTES);
  return {
    deviceNonce: nonce(deviceShare, 'resume', first),
    serverNonce: nonce(serverShare, 'resumed', second),
    shared: [secret, agree(ring(deviceShare), serverShare)],
    early: hardenedSchedule(transcript(hello), secret),
  };
}

function read(packets: QuicPacket[], type: QuicPacket['type'], protection: Protection, what: 'crypto' | 'streams') {
  const frames = packets
    .filter((packet) => packet.type === type)
    .flatMap((packet) => dataFrames(openPacket(packet, protection)));
  return concatBytes(
    ...frames.filter(({ stream }) => (stream === null) === (what === 'crypto')).map(({ data }) => data),
  );
}

/** The body of the first message. */
function body(messages: Uint8Array): Reader {
  const length = new Reader(messages.subarray(1)).number(2);
  return new Reader(messages.subarray(HEADER_BYTES, HEADER_BYTES + length));
}

function afterParameters(hello: Uint8Array): Reader {
  const reader = body(hello);
  reader.bytes(reader.number(2));
  return reader;
}

function required<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`The trace lacks ${what}.`);
  return value;
}
