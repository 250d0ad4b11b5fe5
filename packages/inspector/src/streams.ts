import { showText } from './bytes.ts';
import { bySide, type Side, type StreamReader } from './context.ts';
import { type Format, Layer } from './layer.ts';
import { type Framing, Reassembly } from './reassembly.ts';

/** Cuts both directions of a stream into units, and hands each to `take` as soon as it is whole. */
export function framedReader(framing: (side: Side) => Framing, take?: (unit: Layer, side: Side) => void): StreamReader {
  const streams = bySide((side) => new Reassembly(framing(side)));
  return {
    add(side, ...segment) {
      for (const unit of streams[side].add(...segment)) take?.(unit, side);
    },
    finish() {
      streams.client.finish();
      streams.server.finish();
    },
  };
}

export function applicationData(side: Side): Format {
  const isRequest = side === 'client';
  return {
    kind: 'message',
    protocol: 'Application',
    name: isRequest ? 'Request' : 'Response',
    help: isRequest ? 'What the device has to tell the server.' : 'The server’s answer.',
    purpose: 'application',
    read: (cursor) =>
      showText(cursor.bytes('data', cursor.remaining, 'Filler of the size that the scenario asks for.', showText)),
  };
}

/** For data without framing of its own: each record's content is one message. */
export const unframedReader: StreamReader = {
  add(side, carrier, at, length) {
    if (length > 0) new Layer(applicationData(side), carrier.cargo(at, length));
  },
  finish() {},
};
