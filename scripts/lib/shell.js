import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { ROOT } from './places.js';

/** @typedef {NodeJS.ProcessEnv} Environment */

/** A failure whose message says all that the user needs. */
export class SetupError extends Error {}

/** Standard output stays free for `npm pack --json` and the like. @param {string} message */
export function say(message) {
  console.error(message);
}

/** @param {string} program @param {Environment} env */
export function which(program, env = process.env) {
  const name = process.platform === 'win32' ? `${program}.exe` : program;
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
}

/** @param {string} program @param {string[]} args @param {import('node:child_process').SpawnSyncOptions} options */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  if (status === 0) return;
  throw new SetupError(`Failed: ${[basename(program), ...args].join(' ')}${error ? ` (${error.message})` : ''}`);
}

/** What a program prints, or nothing if it fails. @param {string} program @param {string[]} args @param {Environment} env */
export function output(program, args, env = process.env) {
  const { status, stdout } = spawnSync(program, args, { cwd: ROOT, env, encoding: 'utf8', maxBuffer: 2 ** 27 });
  return status === 0 ? stdout.trim() : '';
}

/**
 * Runs the command of an installed npm package.
 * @param {string} name @param {string[]} args @param {import('node:child_process').SpawnSyncOptions} options
 */
export function runPackage(name, args, options = {}) {
  const folder = join(ROOT, 'node_modules', name);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  run(process.execPath, [join(folder, typeof bin === 'string' ? bin : Object.values(bin)[0]), ...args], options);
}

/** @param {() => unknown} script */
export async function main(script) {
  try {
    await script();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}
