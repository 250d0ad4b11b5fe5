import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { WASM } from './places.js';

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
