// Puts the WASM module where the TypeScript side imports it.

import { mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { GENERATED_ENGINE, PREBUILT, WASM } from './places.js';
import { run, say, which } from './shell.js';
import { copyStamped, sourceStamp, stampOf } from './stamp.js';
import { installWasmTools, requireRust, TARGET } from './toolchain.js';

const FILES = ['engine.js', 'engine.d.ts', 'engine_bg.wasm'];

export function prebuiltIsFresh() {
  return stampOf(PREBUILT) === sourceStamp();
}

/** @param {string} from @param {string} to @param {string} stamp */
export function copyModule(from, to, stamp) {
  copyStamped(FILES, from, to, stamp);
}

/** @param {boolean} quick */
function build(quick) {
  const env = requireRust();
  installWasmTools(env);
  // Cargo may rewrite its lock file, which the stamp covers.
  run('cargo', ['fetch', '--quiet'], { cwd: WASM, env });
  const stamp = sourceStamp();
  say('Building the engine from source');
  const folder = mkdtempSync(join(tmpdir(), 'handshake-lab-'));
  // Panic messages would otherwise hold the builder's own paths.
  const remap = `--remap-path-prefix=${env.CARGO_HOME ?? join(homedir(), '.cargo')}=cargo`;
  const profile = quick
    ? ['--profile', 'quick', '--no-opt']
    : [
        '--release',
        ...(which('wasm-opt', env) ? [] : ['--no-opt']),
        '--',
        '--config',
        `target.${TARGET}.rustflags=[${JSON.stringify(remap)}]`,
      ];
  const layout = ['--target', 'web', '--mode', 'no-install', '--no-pack', '--out-name', 'engine', '--out-dir', folder];
  try {
    run('wasm-pack', ['build', 'bindings', ...layout, ...profile], { cwd: WASM, env, stdio: ['ignore', 2, 2] });
    copyModule(folder, GENERATED_ENGINE, quick ? `quick ${stamp}` : stamp);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** @param {{ quick?: boolean, fromSource?: boolean }} options */
export function provideModule({ quick = false, fromSource = false }) {
  const given = process.env.HANDSHAKE_LAB_MODULE;
  if (given && !fromSource) {
    say(`Using the engine in ${given}`);
    copyModule(resolve(given), GENERATED_ENGINE, 'given');
  } else if (quick || fromSource) {
    build(quick);
  } else if (stampOf(GENERATED_ENGINE) !== sourceStamp()) {
    if (prebuiltIsFresh()) copyModule(PREBUILT, GENERATED_ENGINE, sourceStamp());
    else build(false);
  }
}
