import { type Cargo, type Layer, packetsOf } from './layer.ts';

interface Stretch {
  offset: number;
  length: number;
  layer: Layer;
}

/** How a stream is cut into units. */
export interface Framing {
  /** The whole length of the unit that begins with `head`, or `null` if that takes more bytes to tell. */
  measure(head: Uint8Array): number | null;
  make(cargo: Cargo): Layer;
}

/** Enough for the header of any unit. */
const HEAD_BYTES = 256;

/** The index of the first stretch at or after `offset`. */
function bisect(stretches: Stretch[], offset: number): number {
  let [low, high] = [0, stretches.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((stretches[middle] as Stretch).offset < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** One direction of a stream. It takes segments in any order, with repeats, and gives whole units. */
export class Reassembly {
  /** Both in the order of their offsets. */
  private readonly segments: (Stretch & { at: number })[] = [];
  private readonly units: Stretch[] = [];
  private longest = 0;
  private taken = 0;
  private contiguous = 0;

  constructor(private readonly framing: Framing) {}

  /** Notes that `length` bytes of `carrier` from `at` are those of the stream from `offset`, and gives the new units. */
  add(carrier: Layer, at: number, length: number, offset = this.contiguous): Layer[] {
    if (length <= 0) return [];
    const segment = { offset, length, layer: carrier, at };
    this.segments.splice(bisect(this.segments, offset + 1), 0, segment);
    this.longest = Math.max(this.longest, length);
    const repeated = this.units.slice(Math.max(0, bisect(this.units, offset) - 1), bisect(this.units, offset + length));
    for (const unit of repeated) for (const piece of pieceOf(segment, unit)) unit.layer.liesIn(piece);
    for (const next of this.segments.slice(bisect(this.segments, offset))) {
      if (next.offset > this.contiguous) break;
      this.contiguous = Math.max(this.contiguous, next.offset + next.length);
    }

    const made: Layer[] = [];
    while (this.waiting > 0) {
      const whole = this.framing.measure(this.gather(Math.min(HEAD_BYTES, this.waiting), true).bytes);
      if (!whole || whole > this.waiting) break;
      made.push(this.take(whole, true));
    }
    return made;
  }

  /** Makes a unit of what is left at the stream's end. */
  finish(complete = false): Layer[] {
    return this.waiting > 0 ? [this.take(this.waiting, complete)] : [];
  }

  get length(): number {
    return this.contiguous;
  }

  private get waiting(): number {
    return this.contiguous - this.taken;
  }

  private take(length: number, complete: boolean): Layer {
    const layer = this.framing.make(this.gather(length, complete));
    this.units.push({ offset: this.taken, length, layer });
    this.taken += length;
    return layer;
  }

  private gather(length: number, complete: boolean): Cargo {
    const { segments, taken: offset } = this;
    const near = segments.slice(bisect(segments, offset - this.longest), bisect(segments, offset + length));
    const pieces = near.flatMap((segment) => pieceOf(segment, { offset, length }));
    const [bytes, wire] = [new Uint8Array(length), new Uint8Array(length)];
    // Where copies differ, the one that was sent first counts.
    for (const { carrier, at, start, length } of pieces.toSorted((a, b) => b.carrier.packet - a.carrier.packet)) {
      bytes.set(carrier.bytes.subarray(at, at + length), start);
      wire.set(carrier.wire.subarray(at, at + length), start);
    }
    const { carrier, at } = pieces[0] as Cargo['pieces'][number];
    const { from, to, connection, protection } = carrier;
    const packet = packetsOf(carrier, at, 1)[0] ?? carrier.packet;
    return { origin: { from, to, connection, packet }, bytes, wire, protection, complete, pieces };
  }
}

function pieceOf(segment: Stretch & { at: number }, unit: { offset: number; length: number }): Cargo['pieces'] {
  const first = Math.max(segment.offset, unit.offset);
  const length = Math.min(segment.offset + segment.length, unit.offset + unit.length) - first;
  const piece = { carrier: segment.layer, at: segment.at + first - segment.offset, start: first - unit.offset, length };
  return length > 0 ? [piece] : [];
}
