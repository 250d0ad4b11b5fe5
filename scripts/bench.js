// npm run bench [NAME ...]

import { cpus } from 'node:os';
import { ENGINE_BENCHMARKS } from './bench/engine.js';
import { PAGE_BENCHMARKS } from './bench/page.js';
import { setUp } from './lib/setup.js';
import { main, SetupError } from './lib/shell.js';

const BENCHMARKS = { ...ENGINE_BENCHMARKS, ...PAGE_BENCHMARKS };

await main(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
  if (!names.every((name) => name in BENCHMARKS))
    throw new SetupError(`The benchmarks are: ${Object.keys(BENCHMARKS).join(', ')}.`);
  await setUp();
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}\n`);
  for (const name of names) {
    for (const [what, figure, met] of (await BENCHMARKS[name]?.()) ?? [])
      console.log(`${met === undefined ? '      ' : met ? 'met   ' : 'MISSED'} ${what}: ${figure}`);
  }
});
