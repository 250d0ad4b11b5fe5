// Output that never looks whole when it is not.

import { randomBytes } from 'node:crypto';
import {
  closeSync,
  fstatSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { codeOf, InputError, reasonOf, SystemFailure } from './errors.ts';

const BUFFER_CHARACTERS = 1 << 16;
const FLUSH_MILLISECONDS = 500;
const STANDARD_OUTPUT = 1;

const unfinished = new Set<Output>();

/** Call it before any early exit. */
export function abandonOutputs(): void {
  for (const output of unfinished) output.abandon();
}

/** Refuses to write over an input, or two outputs to one file. */
export function checkDistinct(inputs: string[], outputs: (string | undefined)[]): void {
  const seen = new Set(inputs.filter((file) => file !== '-').map(realPath));
  for (const file of outputs) {
    if (file === undefined || file === '-') continue;
    if (seen.has(realPath(file))) throw new InputError(`${file} is named twice, so it would be overwritten.`);
    seen.add(realPath(file));
  }
}

function realPath(file: string): string {
  try {
    return realpathSync(file);
  } catch {
    return resolve(file);
  }
}

/** A file, written under a temporary name and renamed once whole, or standard output if the name is `-`. */
export class Output {
  private readonly descriptor: number = STANDARD_OUTPUT;
  private readonly temporary?: string;
  private buffer = '';
  private flushed = performance.now();
  private begun = false;

  constructor(private readonly file = '-') {
    if (file !== '-') {
      try {
        // A pipe or a device cannot be replaced.
        const direct = statSync(file, { throwIfNoEntry: false })?.isFile() === false;
        const target = realPath(file);
        if (!direct)
          this.temporary = join(
            dirname(target),
            `.${basename(target).slice(0, 60)}.${randomBytes(4).toString('hex')}.partial`,
          );
        this.descriptor = openSync(this.temporary ?? file, direct ? 'w' : 'wx');
      } catch (error) {
        throw new InputError(`Cannot write ${file}: ${reasonOf(error)}`);
      }
    }
    unfinished.add(this);
  }

  /** Gathers text. True once there is enough to {@link flush}. */
  add(text: string): boolean {
    this.buffer += text;
    return this.buffer.length >= BUFFER_CHARACTERS;
  }

  /** Whether gathered text has waited long enough that a reader should get it. */
  get overdue(): boolean {
    return performance.now() - this.flushed > FLUSH_MILLISECONDS;
  }

  async flush(): Promise<void> {
    const text = this.buffer;
    this.buffer = '';
    if (text) await this.write(text);
    this.flushed = performance.now();
  }

  async write(data: string | Uint8Array): Promise<void> {
    this.begun = true;
    try {
      // Node's stream for a redirected file would not notice a write that a full disk cut short.
      if (this.descriptor !== STANDARD_OUTPUT || fstatSync(STANDARD_OUTPUT).isFile())
        writeFileSync(this.descriptor, data);
      else
        await new Promise<void>((done, fail) => process.stdout.write(data, (error) => (error ? fail(error) : done())));
    } catch (error) {
      throw this.failure(error);
    }
  }

  async finish(): Promise<void> {
    await this.flush();
    try {
      if (this.descriptor !== STANDARD_OUTPUT) closeSync(this.descriptor);
      if (this.temporary) renameSync(this.temporary, realPath(this.file));
    } catch (error) {
      throw this.failure(error);
    }
    unfinished.delete(this);
  }

  abandon(): void {
    unfinished.delete(this);
    try {
      if (this.temporary) rmSync(this.temporary, { force: true });
      // What a stream has taken cannot be withdrawn. The open quote makes CSV readers refuse it.
      else if (this.begun) writeSync(this.descriptor, '"INCOMPLETE: handshake-lab stopped before the end\r\n');
    } catch {
      // The pipe is closed or the disk full, and the exit status says so.
    }
  }

  private failure(error: unknown): unknown {
    if (codeOf(error) === 'EPIPE') return error;
    return new SystemFailure(`Cannot write ${this.file === '-' ? 'the output' : this.file}: ${reasonOf(error)}`);
  }
}

export async function print(text: string): Promise<void> {
  const output = new Output();
  output.add(text);
  await output.finish();
}
