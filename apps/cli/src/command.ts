import { parseArgs } from 'node:util';
import { DIALECTS, type Dialect } from '@handshake-lab/results';
import { nearest } from '@handshake-lab/scenario';
import { InputError } from './errors.ts';

export interface Option {
  /** What its value is called in the help; a flag has none. */
  value?: string;
  help: string;
}

export interface Command {
  name: string;
  /** Such as `FILE`, `[PAPER]` or `FILES…`. */
  operands: string;
  help: string;
  options: Record<string, Option>;
  run(given: Given): Promise<void> | void;
}

export function didYouMean(name: string, candidates: string[]): string {
  const near = nearest(name, candidates, (candidate) => [candidate]);
  return near ? `Did you mean "${near}"?` : `The choices are: ${candidates.join(', ')}.`;
}

/** A command's arguments. */
export class Given {
  readonly operands: string[] = [];
  /** In the order given. */
  readonly options: { name: string; value: string }[] = [];

  constructor(command: Command, args: string[]) {
    const types = Object.entries(command.options).map(([name, { value }]) => [
      name,
      { type: value ? 'string' : 'boolean' },
    ]);
    const { tokens } = parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true });
    for (const token of tokens) {
      if (token.kind === 'positional') this.operands.push(token.value);
      if (token.kind !== 'option') continue;
      const { name, rawName, value, inlineValue } = token;
      const option = Object.hasOwn(command.options, name) ? command.options[name] : undefined;
      const known = [...Object.keys(command.options), 'help'].map((other) => `--${other}`);
      if (!option) throw new InputError(`"${command.name}" has no option ${rawName}. ${didYouMean(rawName, known)}`);
      if (!option.value && value !== undefined) throw new InputError(`${rawName} takes no value.`);
      if (option.value && (!value || (!inlineValue && value.startsWith('--')))) {
        throw new InputError(`${rawName} needs a value: ${rawName} ${option.value}`);
      }
      this.options.push({ name, value: value ?? '' });
    }
    const least = /^[A-Z]/.test(command.operands) ? 1 : 0;
    const most = command.operands.includes('…') ? Infinity : Math.sign(command.operands.length);
    if (this.operands.length < least || this.operands.length > most) {
      const problem =
        this.operands.length < least ? 'An argument is missing' : `Unexpected argument "${this.operands[most]}"`;
      throw new InputError(`${problem}. Usage: handshake-lab ${command.name} ${command.operands}`);
    }
  }

  text(name: string): string | undefined {
    return this.options.findLast((option) => option.name === name)?.value;
  }

  flag(name: string): boolean {
    return this.text(name) !== undefined;
  }

  integer(name: string, least: number, most: number): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InputError(`--${name} takes a whole number from ${least} to ${most}, not "${text}".`);
  }

  workers(): number | undefined {
    return this.integer('workers', 1, 256);
  }

  dialect(): Dialect {
    const text = this.text('csv-dialect') ?? 'standard';
    const dialect = DIALECTS.find((candidate) => candidate === text.toLowerCase());
    if (!dialect) throw new InputError(`Unknown CSV dialect "${text}". ${didYouMean(text, [...DIALECTS])}`);
    return dialect;
  }
}

export const OUT: Option = { value: 'FILE', help: 'write the CSV to this file, which appears only once it is whole' };
export const WORKERS: Option = { value: 'N', help: 'how many threads to use; by default one for each core' };
export const DIALECT: Option = { value: 'NAME', help: '"excel-eu" gives semicolons and decimal commas' };
