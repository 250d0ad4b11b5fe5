import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WASM } from './places.js';
import { SetupError } from './shell.js';

/** Line ends do not count, since Git may change them. @param {string} file */
export function contentOf(file) {
  return readFileSync(file, 'latin1').replaceAll('\r\n', '\n');
}

/** @param {string[]} parts */
export function digest(parts) {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/** The files of the Rust workspace, relative to it and in a fixed order. @returns {string[]} */
export function rustFiles(workspace = WASM, folder = '') {
  const entries = readdirSync(join(workspace, folder), { withFileTypes: true });
  return entries
    .filter(({ name }) => !/^(prebuilt|target|__pycache__|\.(?!cargo$).*|.*~)$/.test(name))
    .flatMap((entry) => (entry.isDirectory() ? rustFiles(workspace, `${folder}${entry.name}/`) : folder + entry.name))
    .sort();
}

/** A hash of all that the module is built from. */
export function sourceStamp(workspace = WASM) {
  const sources = rustFiles(workspace).filter((file) => !/(^|\/)(tests|examples|benches)\/|\.md$/.test(file));
  return digest(sources.flatMap((file) => [file, contentOf(join(workspace, file))]));
}

/** @param {string} folder */
export function stampOf(folder) {
  const file = join(folder, 'stamp');
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : null;
}

/**
 * The stamp is written last, so that half a copy never passes for a whole one.
 * @param {string[]} files @param {string} from @param {string} to @param {string} stamp
 */
export function copyStamped(files, from, to, stamp) {
  mkdirSync(to, { recursive: true });
  rmSync(join(to, 'stamp'), { force: true });
  for (const file of files) {
    if (!existsSync(join(from, file))) throw new SetupError(`${from} has no ${file}.`);
    copyFileSync(join(from, file), join(to, file));
  }
  writeFileSync(join(to, 'stamp'), `${stamp}\n`);
}
