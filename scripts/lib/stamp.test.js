import { mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../e2e/cli/support.ts';
import { sourceStamp } from './stamp.js';
import { markChangedSources } from './toolchain.js';

test('the stamp follows the sources and the lock file, but not line ends, tests or the prebuilt module', () => {
  const stamp = sourceStamp(scratch({ 'lib.rs': 'a\nb\n', 'Cargo.lock': '1' }));
  expect(sourceStamp(scratch({ 'lib.rs': 'a\nc\n', 'Cargo.lock': '1' }))).not.toBe(stamp);
  expect(sourceStamp(scratch({ 'lib.rs': 'a\nb\n', 'Cargo.lock': '2' }))).not.toBe(stamp);

  const windows = scratch({ 'lib.rs': 'a\r\nb\r\n', 'Cargo.lock': '1' });
  for (const folder of ['tests', 'prebuilt']) {
    mkdirSync(join(windows, folder));
    writeFileSync(join(windows, folder, 'file'), '');
  }
  expect(sourceStamp(windows)).toBe(stamp);
});

test("an old checkout's file looks newer than a build of other content, and older than a build of its own", () => {
  const target = scratch();
  const modified = (/** @type {string} */ content) => {
    const workspace = scratch({ 'lib.rs': content });
    utimesSync(join(workspace, 'lib.rs'), 0, 0);
    markChangedSources(workspace, target);
    return Math.round(statSync(join(workspace, 'lib.rs')).mtimeMs);
  };
  modified('first');
  const built = Date.now();
  const changed = modified('second');
  expect(changed).toBeGreaterThanOrEqual(built);
  expect(modified('second')).toBe(changed);
});
