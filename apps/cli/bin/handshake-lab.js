#!/usr/bin/env node
import { existsSync } from 'node:fs';

const bundle = new URL('../../../dist/cli.js', import.meta.url);
if (existsSync(bundle)) {
  await import(bundle.href);
} else {
  console.error('Handshake Lab is not built yet. Run "npm run setup" in its folder.');
  process.exitCode = 1;
}
