import { existsSync } from 'node:fs';
import { withPeers } from './lib/peers.js';
import { WASM } from './lib/places.js';
import { setUp } from './lib/setup.js';
import { main, run, runPackage, SetupError, say, which } from './lib/shell.js';
import { findRust } from './lib/toolchain.js';

/** @type {Record<string, () => unknown>} */
const SUITES = {
  rust() {
    const env = findRust();
    if (!(env instanceof SetupError))
      run('cargo', ['test', '--workspace', '--no-fail-fast'], { cwd: WASM, env: withPeers(env) });
    else if (process.env.CI) throw env;
    else say(`Skipping the Rust tests. ${env.message}`);
  },
  vitest() {
    runPackage('vitest', ['run'], { env: withPeers(process.env) });
  },
  async browser() {
    const { chromium } = await import('@playwright/test');
    if (!which('chromium') && !existsSync(chromium.executablePath()))
      runPackage('@playwright/test', ['install', 'chromium']);
    runPackage('@playwright/test', ['test', '--config', 'e2e/playwright.config.ts']);
  },
};

await main(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
  if (!names.every((name) => name in SUITES))
    throw new SetupError(`The suites are: ${Object.keys(SUITES).join(', ')}.`);
  await setUp();
  const failed = [];
  for (const name of names) {
    try {
      await SUITES[name]?.();
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      say(error.message);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new SetupError(`Failed suites: ${failed.join(', ')}`);
});
