// Times whole processes, ours through the command line and ns-3's, and bare cryptography.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT, WASM } from '../lib/places.js';
import { output, run, SetupError } from '../lib/shell.js';
import { requireRust, TARGET } from '../lib/toolchain.js';

/** @typedef {{ cpu: number, wall: number, memory: number, finished: number }} Cost Seconds, bytes and connections. */

const TRIES = 5;
/** With this variable set, Node reads a whole store of certificates before any program starts. */
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
const REPORT = `process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))`;

const folder = mkdtempSync(join(tmpdir(), 'handshake-lab-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

/** The quickest of a few tries: other work on the machine only ever adds time. @param {() => Cost} once */
function best(once) {
  return Array.from({ length: TRIES }, once).reduce((least, cost) => (cost.wall < least.wall ? cost : least));
}

/** @param {object} scenario @returns {Cost} */
export function ours(scenario, workers = 1) {
  const [file, csv] = [join(folder, 'scenario.json'), join(folder, 'rows.csv')];
  writeFileSync(file, JSON.stringify(scenario));
  const command = [join(ROOT, 'apps/cli/bin/handshake-lab.js'), 'run', file, '--out', csv, '--workers', `${workers}`];
  return best(() => {
    const started = performance.now();
    const done = spawnSync(process.execPath, ['--import', `data:text/javascript,${REPORT}`, ...command], { env });
    const wall = (performance.now() - started) / 1000;
    if (done.status !== 0) throw new SetupError(`The benchmark's run failed: ${done.stderr}`);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(`${done.stdout}`);
    const finished = readFileSync(csv, 'latin1').split(',ok,').length - 1;
    return { cpu: (userCPUTime + systemCPUTime) / 1e6, wall, memory: maxRSS * 1024, finished };
  });
}

/** `null` without a C++ compiler and ns-3's libraries. @param {number} clients @returns {Cost | null} */
export function ns3(clients) {
  const program = join(folder, 'ns3-flights');
  const libraries = ['core', 'network', 'internet', 'point-to-point', 'traffic-control'].map((name) => `-lns3-${name}`);
  const source = join(ROOT, 'scripts/bench/ns3-flights.cc');
  if (spawnSync('c++', ['-O2', '-std=c++17', source, '-o', program, ...libraries]).status !== 0) return null;
  return best(() => {
    const started = performance.now();
    return { ...JSON.parse(output(program, [`${clients}`])), wall: (performance.now() - started) / 1000 };
  });
}

/** CPU seconds for the public-key work of one handshake with a chain of two certificates, in WASM as the engine's is. */
export function primitives() {
  const rust = requireRust();
  const build = ['build', '--quiet', '--release', '--target', TARGET, '--package', 'lab-liboqs', '--example', 'bare'];
  run('cargo', build, { cwd: WASM, env: rust });
  const bytes = readFileSync(join(rust.CARGO_TARGET_DIR ?? '', TARGET, 'release/examples/bare.wasm'));
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes));
  const handshakes = /** @type {(count: number, certificates: number) => number} */ (exports.handshakes);
  const time = (/** @type {number} */ count) => {
    const started = process.cpuUsage();
    if (handshakes(count, 2) !== count) throw new Error('A bare handshake failed.');
    const { user, system } = process.cpuUsage(started);
    return (user + system) / 1e6;
  };
  const least = (/** @type {number} */ count) => Math.min(...Array.from({ length: TRIES }, () => time(count)));
  // The difference leaves out making the server's key.
  return (least(300) - least(0)) / 300;
}
