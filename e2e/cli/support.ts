import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { csvParse } from 'd3-dsv';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { which } from '../../scripts/lib/shell.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'apps/cli/bin/handshake-lab.js');

/** A folder with these files, removed after the test. */
export function scratch(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'handshake-lab-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

export function execute(cwd: string, program: string, args: string[], env = process.env) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: 900_000,
  });
  return { status, stdout, stderr };
}

export function cli(cwd: string, ...args: string[]) {
  return execute(cwd, process.execPath, [BIN, ...args]);
}

/** The standard output of a command that must succeed. */
export function succeeded({ status, stdout, stderr }: ReturnType<typeof execute>): string {
  expect(status, stderr + stdout.slice(-2000)).toBe(0);
  return stdout;
}

export function rowsOf(csv: string) {
  return [...csvParse(csv)];
}

/** Starts the command line, and ends it with the test. */
export function start(cwd: string, args: string[], bin = BIN, env = process.env): ChildProcessWithoutNullStreams {
  const child = spawn(process.execPath, [bin, ...args], { cwd, env });
  onTestFinished(() => void child.kill());
  return child;
}

export async function portOf(server: ChildProcessWithoutNullStreams): Promise<number> {
  const [line] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  expect(String(line)).toContain('http://localhost:');
  return Number(/localhost:(\d+)/.exec(String(line))?.[1]);
}

/** Skips the test for a user who lacks the program, and fails it in CI. */
export function requireProgram({ skip }: TestContext, program: string): void {
  if (which(program)) return;
  if (process.env.CI) throw new Error(`${program} is not installed.`);
  skip(`${program} is not installed`);
}
