import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createNodePool } from '@handshake-lab/engine/node';
import { afterAll } from 'vitest';
import { ROOT } from './support.ts';

/** One worker, which ends with the file's tests. */
export function testPool() {
  const pool = createNodePool(pathToFileURL(join(ROOT, 'dist/')), 1);
  afterAll(() => pool.close());
  return pool;
}

/** The text of a file under `scenarios`. */
export const loadScenario = (path: string) => readFileSync(join(ROOT, 'scenarios', path), 'utf8');
