// Runs Cargo in the Rust workspace with the provisioned toolchain, target folder and peers.

import { withPeers } from './lib/peers.js';
import { WASM } from './lib/places.js';
import { main, run } from './lib/shell.js';
import { requireRust } from './lib/toolchain.js';

await main(() => run('cargo', process.argv.slice(2), { cwd: WASM, env: withPeers(requireRust()) }));
