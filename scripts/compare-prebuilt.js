// After a build from source: the committed module must give the same CSV, unless its stamp says that it is stale.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundleNode } from './lib/bundle.js';
import { prebuiltIsFresh } from './lib/module.js';
import { DIST, PREBUILT, ROOT } from './lib/places.js';
import { main, output, SetupError, say } from './lib/shell.js';

const SCENARIO = 'e2e/cli/fixtures/every-protocol.yaml';

await main(async () => {
  if (!prebuiltIsFresh()) {
    say('Warning: wasm/prebuilt is stale, so users need a Rust toolchain. Run "npm run refresh-prebuilt" and commit.');
    return;
  }
  const folder = join(ROOT, 'test-results/prebuilt');
  await bundleNode(folder, PREBUILT);
  const [fresh, prebuilt] = [DIST, folder].map((bundle) =>
    output(process.execPath, [join(bundle, 'cli.js'), 'run', SCENARIO]),
  );
  rmSync(folder, { recursive: true });
  if (!fresh || fresh !== prebuilt)
    throw new SetupError(`The prebuilt and the fresh module do not give the same CSV for ${SCENARIO}.`);
  say('The prebuilt and the fresh module give the same CSV.');
});
