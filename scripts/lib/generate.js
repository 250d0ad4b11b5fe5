// Writes the TypeScript side's view of the catalogue, which is defined in Rust alone.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { GENERATED_ENGINE, ROOT } from './places.js';
import { libraryTypes, scenarioSchema } from './shapes.js';

/** @param {string} path @param {string} text */
function write(path, text) {
  mkdirSync(dirname(join(ROOT, path)), { recursive: true });
  writeFileSync(join(ROOT, path), text);
}

export async function generate() {
  const bytes = readFileSync(join(GENERATED_ENGINE, 'engine_bg.wasm'));
  const engine = await import(`${pathToFileURL(join(GENERATED_ENGINE, 'engine.js'))}?${Date.now()}`);
  engine.initSync({ module: bytes });
  const json = engine.catalogue();
  const catalogue = JSON.parse(json);

  // JSON is parsed faster than the same data as a literal.
  const source = `export const catalogue: Catalogue = JSON.parse(${JSON.stringify(json)});`;
  write(
    'packages/scenario/generated/catalogue.ts',
    `import type { Catalogue } from '../src/catalogue-types.ts';\n\n${source}\n`,
  );
  write('apps/cli/generated/types.ts', libraryTypes(catalogue));
  const heading = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'Handshake Lab scenario' };
  write('dist/schema.json', `${JSON.stringify({ ...heading, ...scenarioSchema(catalogue) }, null, 1)}\n`);
}
