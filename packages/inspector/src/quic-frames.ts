import { Reader } from './reader.ts';

export interface DataFrame {
  /** `null` for a CRYPTO frame. */
  stream: number | null;
  offset: number;
  data: Uint8Array;
}

/** Frames of RFC 9000, 19 that hold nothing but so many integers, by type. */
const INTEGERS: Record<number, number> = {
  0: 0,
  1: 0,
  4: 3,
  5: 2,
  16: 1,
  17: 2,
  18: 1,
  19: 1,
  20: 1,
  21: 2,
  22: 1,
  23: 1,
  25: 1,
  30: 0,
};

/** The CRYPTO and STREAM frames of a decrypted packet. Throws on bytes that are no frames. */
export function dataFrames(payload: Uint8Array): DataFrame[] {
  const reader = new Reader(payload);
  const frames: DataFrame[] = [];
  while (reader.remaining > 0) {
    const type = reader.varint();
    if (type === 0x06) {
      frames.push({ stream: null, offset: reader.varint(), data: reader.bytes(reader.varint()) });
    } else if (type >= 0x08 && type <= 0x0f) {
      const [stream, offset] = [reader.varint(), type & 4 ? reader.varint() : 0];
      frames.push({ stream, offset, data: type & 2 ? reader.bytes(reader.varint()) : reader.rest() });
    } else {
      skipFrame(type, reader);
    }
  }
  return frames;
}

function skipFrame(type: number, reader: Reader): void {
  const skip = (integers: number) => {
    for (let index = 0; index < integers; index++) reader.varint();
  };
  switch (type) {
    case 0x02: // ACK
    case 0x03:
      skip(2);
      skip(1 + 2 * reader.varint() + (type === 0x03 ? 3 : 0));
      break;
    case 0x07: // NEW_TOKEN
      reader.bytes(reader.varint());
      break;
    case 0x18: // NEW_CONNECTION_ID
      skip(2);
      reader.bytes(reader.number(1) + 16);
      break;
    case 0x1a: // PATH_CHALLENGE and PATH_RESPONSE
    case 0x1b:
      reader.bytes(8);
      break;
    case 0x1c: // CONNECTION_CLOSE
    case 0x1d:
      skip(type === 0x1c ? 2 : 1);
      reader.bytes(reader.varint());
      break;
    default: {
      const integers = INTEGERS[type];
      if (integers === undefined) throw new Error(`There is no QUIC frame of type ${type}.`);
      skip(integers);
    }
  }
}
