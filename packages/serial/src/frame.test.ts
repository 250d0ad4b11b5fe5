import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoardError } from './errors.ts';
import { encodeFrame, type Frame, FrameDecoder, KIND, MOST_PAYLOAD } from './frame.ts';
import { readImage } from './image.ts';
import { readChecks, readHello, readMeasurement, readRefusal } from './messages.ts';
import { PlainText } from './plain-text.ts';

const SEEDED = { seed: 1, numRuns: 300 };
/** With `FUZZ_SECONDS` set, the decoder's test draws new cases for that long. A failure prints its seed. */
const FUZZ_MILLISECONDS = 1000 * Number(process.env.FUZZ_SECONDS ?? 0);
const FUZZED = FUZZ_MILLISECONDS ? { numRuns: Infinity, interruptAfterTimeLimit: FUZZ_MILLISECONDS } : SEEDED;
const byte = fc.nat(255);
const noise = fc.uint8Array({ maxLength: 600, size: 'max' });
/** Many zeros, and runs without one around the length of a COBS block. */
const payload = fc.oneof(
  fc.uint8Array({ max: 2, maxLength: 600 }),
  fc.uint8Array({ min: 1, minLength: 245, maxLength: 258 }),
  noise,
);
const frame = fc.record({ kind: byte, sequence: byte, payload }, { noNullPrototype: true });

function decode(line: Uint8Array, piece = line.length): Frame[] {
  const decoder = new FrameDecoder();
  const frames = [];
  for (let at = 0; at < line.length; at += piece) frames.push(...decoder.push(line.subarray(at, at + piece)));
  return frames.filter((found) => found !== null);
}

test('a hello has the documented bytes', () => {
  const line = encodeFrame({ kind: KIND.hello, sequence: 1, payload: new Uint8Array() });
  expect(Buffer.from(line).toString('hex')).toBe('000701012813c52f00');
});

test('the CRC is that of zlib', () => {
  const body = Buffer.from('123456789');
  const line = encodeFrame({ kind: 0x31, sequence: 0x32, payload: body.subarray(2) });
  expect(Buffer.from(line.subarray(-5, -1))).toEqual(gzipSync(body).subarray(-8, -4));
});

test('a frame is found between any noise, however the bytes are split', () => {
  const found = (before: Uint8Array, sent: Frame, after: Uint8Array, piece: number) =>
    void expect(decode(Buffer.concat([before, encodeFrame(sent), after]), piece)).toEqual([sent]);
  fc.assert(fc.property(noise, frame, noise, fc.integer({ min: 1, max: 70 }), found), SEEDED);
});

test('a frame that is altered or cut is dropped, and the next is found', () => {
  const property = fc.property(frame, frame, fc.nat(), byte, (first, second, where, flip) => {
    const line = Buffer.from(encodeFrame(first));
    const place = 1 + (where % (line.length - 3));
    line.writeUInt8(line.readUInt8(place) ^ flip, place);
    expect(decode(Buffer.concat([flip ? line : line.subarray(0, place), encodeFrame(second)]))).toEqual([second]);
  });
  fc.assert(property, SEEDED);
});

test('the longest frame passes, and longer ones do not', () => {
  const of = (length: number) => ({ kind: KIND.reply, sequence: 1, payload: new Uint8Array(length).fill(7) });
  const line = Buffer.concat([MOST_PAYLOAD + 1, 3 * MOST_PAYLOAD, MOST_PAYLOAD].map(of).map(encodeFrame));
  expect(decode(line).map((found) => found.payload.length)).toEqual([MOST_PAYLOAD]);
});

test('in any stream the decoder finds the whole frames and no other', { timeout: FUZZ_MILLISECONDS + 180_000 }, () => {
  const junk = (bytes: Uint8Array) => ({ bytes, frames: [] as Frame[] });
  const part = fc.oneof(
    { weight: 8, arbitrary: frame.map((whole) => ({ bytes: encodeFrame(whole), frames: [whole] })) },
    { weight: 8, arbitrary: payload.map(junk) },
    // The head of a frame, with other bytes in place of its CRC and perhaps of more.
    {
      weight: 8,
      arbitrary: fc
        .tuple(frame, fc.integer({ min: 7, max: 300 }), noise)
        .map(([whole, cut, rest]) => junk(Buffer.concat([encodeFrame(whole).subarray(0, -cut), rest]))),
    },
    { weight: 1, arbitrary: fc.tuple(fc.nat(40_000), byte).map(([size, fill]) => junk(Buffer.alloc(size, fill))) },
  );
  let cases = 0;
  const property = fc.property(fc.array(part, { maxLength: 8 }), fc.integer({ min: 1, max: 300 }), (parts, piece) => {
    const stream = Buffer.concat(parts.map(({ bytes }) => bytes));
    expect(decode(stream, piece)).toEqual(parts.flatMap(({ frames }) => frames));
    expect(new PlainText().push(stream).join('')).toMatch(/^[\t -~]*$/);
    cases++;
  });
  fc.assert(property, FUZZED);
  if (FUZZ_MILLISECONDS) console.log(`${cases} cases`);
});

test('arbitrary bytes give no frame and only printable text', () => {
  const property = fc.property(payload, (bytes) => {
    expect(decode(Buffer.concat([bytes, Buffer.of(0)]))).toEqual([]);
    expect(new PlainText().push(bytes).join('')).toMatch(/^[\t -~]*$/);
  });
  fc.assert(property, { ...SEEDED, numRuns: 2000 });
});

test('arbitrary replies and images are read, or refused with a reason', () => {
  const keys = fc.constantFrom('protocol', 'firmware', 'chip', 'checks', 'primitives', 'code', 'message', 'algorithm');
  const json = fc.oneof(fc.jsonValue(), fc.dictionary(keys, fc.jsonValue())).map((value) => JSON.stringify(value));
  const headed = fc.uint8Array({ maxLength: 50 }).map((bytes) => Buffer.from([0xe9, ...bytes]));
  const property = fc.property(
    fc.oneof(
      noise,
      headed,
      json.map((text) => Buffer.from(text)),
    ),
    (bytes) => {
      for (const read of [readHello, readChecks, readMeasurement, readRefusal, readImage]) {
        try {
          read(bytes);
        } catch (error) {
          expect(error).toBeInstanceOf(BoardError);
        }
      }
    },
  );
  fc.assert(property, SEEDED);
});
