import { bigEndian, showCode, showHex, showSize, showText } from './bytes.ts';
import type { BytePurpose, Field } from './field.ts';

/** The bytes do not fit the format. */
export class Malformed extends Error {}

/** Reads the fields of a group, and may sum them up in a few words. */
export type Read = (cursor: Cursor) => unknown;

/** Names for the values of a number, or a function that shows it. */
export type Meaning = Record<number, string> | ((value: number) => string);

export type BitField = [name: string, width: number, help: string, meaning?: Meaning];

function show(value: number, meaning?: Meaning): string {
  if (typeof meaning === 'function') return meaning(value);
  return meaning ? (meaning[value] ?? showCode(value)) : String(value);
}

/** Gives `field` its children. Whatever `read` cannot explain ends up in a last child that says why. */
export function dissect(source: Uint8Array, field: Field, read: Read): Field {
  const end = field.start + field.length;
  const cursor = new Cursor(source, field, end);
  try {
    const summary = read(cursor);
    if (typeof summary === 'string') field.value = summary;
    if (cursor.remaining > 0) throw new Malformed(`These bytes follow the last field of ${field.name}.`);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const { position: start, remaining: length } = cursor;
    const rest: Field = {
      name: 'unparsed',
      help: error.message,
      start,
      length,
      value: '',
      purpose: 'opaque',
      children: [],
    };
    field.children.push({ ...rest, value: showHex(source.subarray(start, end)), unparsed: true });
  }
  return field;
}

/** Takes fields off the front of some bytes, and lists them as the children of one field. */
export class Cursor {
  position: number;
  private nextPurpose: BytePurpose | null = null;

  constructor(
    private readonly source: Uint8Array,
    private readonly parent: Field,
    private readonly end: number,
  ) {
    this.position = parent.start;
  }

  get remaining(): number {
    return this.end - this.position;
  }

  /** The bytes ahead, without taking them. */
  get ahead(): Uint8Array {
    return this.source.subarray(this.position, this.end);
  }

  peek(size: number, skip = 0): number {
    return bigEndian(this.ahead.subarray(skip, skip + size));
  }

  /** Sets the purpose of the next field. Others have their parent's. */
  as(purpose: BytePurpose): this {
    this.nextPurpose = purpose;
    return this;
  }

  bytes(name: string, length: number, help: string, format: (bytes: Uint8Array) => string = showHex): Uint8Array {
    if (length < 0 || length > this.remaining)
      throw new Malformed(`${name} needs ${showSize(Math.abs(length))}, and the bytes end before that.`);
    const bytes = this.ahead.subarray(0, length);
    this.add(name, help, length).value = format(bytes);
    this.position += length;
    return bytes;
  }

  text(name: string, length: number, help: string): string {
    return showText(this.bytes(name, length, help, showText));
  }

  number(name: string, size: number, help: string, meaning?: Meaning): number {
    return bigEndian(this.bytes(name, size, help, (bytes) => show(bigEndian(bytes), meaning)));
  }

  littleEndian(name: string, size: number, help: string, meaning?: Meaning): number {
    const value = (bytes: Uint8Array) => bigEndian(bytes.toReversed());
    return value(this.bytes(name, size, help, (bytes) => show(value(bytes), meaning)));
  }

  /** QUIC's variable-length integer (RFC 9000, 16). */
  varint(name: string, help: string, meaning?: Meaning): number {
    const { size, value } = varintAt(this.ahead);
    this.bytes(name, size, help, (bytes) => (meaning ? show(value, meaning) : String(exactVarint(bytes))));
    return value;
  }

  /** A number of up to four bytes that is made of `parts`, the highest bits first. Gives their values by name. */
  bits(name: string, help: string, parts: BitField[], order: 'big' | 'little' = 'big'): (part: string) => number {
    const width = parts.reduce((sum, part) => sum + part[1], 0);
    const whole = this[order === 'big' ? 'number' : 'littleEndian'](name, width / 8, help, showCode);
    const field = this.parent.children.at(-1) as Field;
    const digits = whole.toString(2).padStart(width, '0');
    const values = new Map<string, number>();
    let first = 0;
    for (const [part, count, partHelp, meaning] of parts) {
      const own = digits.slice(first, first + count);
      const bits = ('.'.repeat(first) + own).padEnd(width, '.').replace(/(.{4})(?=.)/g, '$1 ');
      const value = Number.parseInt(own, 2);
      values.set(part, value);
      field.children.push({ ...field, name: part, help: partHelp, value: show(value, meaning), children: [], bits });
      first += count;
    }
    return (part) => values.get(part) ?? 0;
  }

  /** Fields that belong together and end where `read` stops. */
  group(name: string, help: string, read: Read): Field {
    const field = this.add(name, help, 0);
    const inner = new Cursor(this.source, field, this.end);
    try {
      const summary = read(inner);
      if (typeof summary === 'string') field.value = summary;
    } finally {
      field.length = inner.position - field.start;
      this.position = inner.position;
    }
    return field;
  }

  /** Fields that fill a known length, so that a fault among them does not spoil what follows. */
  within(name: string, length: number, help: string, read: Read): Field {
    const field = dissect(this.source, this.add(name, help, Math.max(0, Math.min(length, this.remaining))), read);
    this.position += field.length;
    if (field.length < length && !field.children.at(-1)?.unparsed)
      throw new Malformed(`${name} needs ${showSize(length)}, and the bytes end before that.`);
    return field;
  }

  /** The length of the field `name`, which follows it. */
  lengthOf(name: string, size: number): number {
    return this.as('header').number(`${name}_length`, size, `How many bytes ${name} has.`);
  }

  /** Bytes after their length. */
  vector(name: string, size: number, help: string, purpose?: BytePurpose, format = showHex): Uint8Array {
    const length = this.lengthOf(name, size);
    return this.as(purpose ?? this.parent.purpose).bytes(name, length, help, format);
  }

  /** Items after their length in bytes. Gives the items' values. */
  list(name: string, size: number, help: string, item: Read): string {
    const field = this.within(name, this.lengthOf(name, size), help, (items) => items.repeat(item));
    field.value ||= field.children.length === 0 ? 'none' : '';
    return field.children.map(({ value }) => value).join(', ');
  }

  /** Reads items until the bytes end. Each must take at least one. */
  repeat(item: Read): void {
    while (this.remaining > 0) item(this);
  }

  private add(name: string, help: string, length: number): Field {
    const purpose = this.nextPurpose ?? this.parent.purpose;
    const field = { name, help, start: this.position, length, value: '', purpose, children: [] };
    this.nextPurpose = null;
    this.parent.children.push(field);
    return field;
  }
}

export function varintAt(bytes: Uint8Array): { size: number; value: number } {
  const first = bytes[0] ?? 0;
  const size = 1 << (first >> 6);
  return { size, value: (first & 0x3f) * 256 ** (size - 1) + bigEndian(bytes.subarray(1, size)) };
}

/** It may have 62 bits, more than a number holds. */
export const exactVarint = (bytes: Uint8Array) =>
  bytes.reduce((sum, byte, at) => sum * 256n + BigInt(at ? byte : byte & 0x3f), 0n);
