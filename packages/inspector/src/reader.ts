/** Reads fields off the front of some bytes. Throws if they run out. */
export class Reader {
  position = 0;

  constructor(private readonly source: Uint8Array) {}

  get remaining(): number {
    return this.source.length - this.position;
  }

  bytes(length: number): Uint8Array {
    if (length > this.remaining)
      throw new Error(`Expected ${length} bytes at ${this.position}, found ${this.remaining}.`);
    this.position += length;
    return this.source.subarray(this.position - length, this.position);
  }

  rest(): Uint8Array {
    return this.bytes(this.remaining);
  }

  /** Big-endian. */
  number(length: number): number {
    return this.bytes(length).reduce((value, byte) => value * 256 + byte, 0);
  }

  /** QUIC's variable-length integer (RFC 9000, 16). */
  varint(): number {
    const first = this.number(1);
    const more = (1 << (first >> 6)) - 1;
    return (first & 0x3f) * 256 ** more + this.number(more);
  }
}
