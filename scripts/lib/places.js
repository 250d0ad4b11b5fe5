import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const DIST = join(ROOT, 'dist');
export const WASM = join(ROOT, 'wasm');
export const PREBUILT = join(WASM, 'prebuilt');
export const GENERATED_ENGINE = join(ROOT, 'packages/engine/generated');
export const FIRMWARE = join(ROOT, 'apps/firmware');
export const GENERATED_FIRMWARE = join(ROOT, 'packages/serial/generated/firmware');
export const SERVED_FIRMWARE = join(ROOT, 'apps/web/public/firmware');
export const PREBUILT_FIRMWARE = join(PREBUILT, 'firmware');

/** Outside the checkout, so that a fresh clone reuses the toolchain and Cargo's work. */
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'handshake-lab');
