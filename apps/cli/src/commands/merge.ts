import { createReadStream } from 'node:fs';
import { LINE_END } from '@handshake-lab/results';
import { type Command, OUT } from '../command.ts';
import { InputError, reasonOf } from '../errors.ts';
import { checkDistinct, Output } from '../output.ts';
import { parseLabel, type ShardLabel, unitCell } from '../shard.ts';

const LONGEST_RECORD = 1 << 20;

interface Part {
  file: string;
  label: ShardLabel;
  header: string;
  records: AsyncGenerator<[line: string, lastCell: string], undefined>;
}

export const merge: Command = {
  name: 'merge',
  operands: 'FILES…',
  help: 'joins the files of "run --shard", in any order, into the unsharded file',
  options: { out: OUT },
  async run(given) {
    checkDistinct(given.operands, [given.text('out')]);
    const parts: Part[] = [];
    for (const file of given.operands) parts.push(await openPart(file));
    parts.sort((left, right) => left.label.index - right.label.index);
    const { header, label } = checkComplete(parts);

    const output = new Output(given.text('out'));
    output.add(header);
    for (let unit = 0; unit < label.units; unit++) {
      const part = parts[unit % label.count];
      if (part) await copyUnit(part, unit, output);
    }
    for (const { file, records } of parts) {
      if (!(await records.next()).done) throw new InputError(`${file} has more rows than its shard should.`);
    }
    await output.finish();
  },
};

/** Each record without its last cell, and that cell. A line end within quotes ends no record. */
async function* readRecords(file: string): Part['records'] {
  let rest = '';
  let record = '';
  try {
    for await (const chunk of createReadStream(file, { encoding: 'utf8', highWaterMark: 1 << 14 })) {
      const lines = (rest + chunk).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) {
        record += `${line}\n`;
        if (record.split('"').length % 2 === 0) continue;
        const cut = Math.max(record.lastIndexOf(','), record.lastIndexOf(';'));
        yield [record.slice(0, cut) + LINE_END, record.slice(cut + 1).trimEnd()];
        record = '';
      }
      if (rest.length + record.length > LONGEST_RECORD) return;
    }
  } catch (error) {
    throw new InputError(`Cannot read ${file}: ${reasonOf(error)}`);
  }
}

async function openPart(file: string): Promise<Part> {
  const records = readRecords(file);
  const [header = '', cell = ''] = (await records.next()).value ?? [];
  const label = parseLabel(cell);
  if (!label) throw new InputError(`${file} was not written by "run --shard".`);
  return { file, label, header, records };
}

/** `parts` are in order. Gives the first. */
function checkComplete(parts: Part[]): Part {
  const [first] = parts;
  if (!first) throw new InputError('There is nothing to merge.');
  for (const [position, { file, label, header }] of parts.entries()) {
    const previous = parts[position - 1];
    if (header !== first.header || label.fingerprint !== first.label.fingerprint || label.count !== first.label.count) {
      throw new InputError(`${first.file} and ${file} come from different scenarios, options or numbers of shards.`);
    }
    if (previous?.label.index === label.index)
      throw new InputError(`${previous.file} and ${file} are both shard ${label.index}.`);
  }
  const present = new Set(parts.map(({ label }) => label.index));
  const missing = Array.from({ length: first.label.count }, (_, index) => index + 1).filter(
    (index) => !present.has(index),
  );
  if (missing.length > 0)
    throw new InputError(`Of ${first.label.count} shards, these are missing: ${missing.join(',')}`);
  return first;
}

async function copyUnit({ file, records }: Part, unit: number, output: Output): Promise<void> {
  for (let last = false; !last; ) {
    const [line = '', cell] = (await records.next()).value ?? [];
    last = cell === unitCell(unit, true);
    if (!last && cell !== unitCell(unit, false))
      throw new InputError(`${file} is cut short or was edited. Run its shard again.`);
    if (output.add(line)) await output.flush();
  }
}
