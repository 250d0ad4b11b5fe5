import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './places.js';
import { run, SetupError, say } from './shell.js';
import { contentOf, digest, stampOf } from './stamp.js';

const MODULES = join(ROOT, 'node_modules');

function manifestStamp() {
  const workspaces = ['apps', 'packages'].flatMap((top) =>
    readdirSync(join(ROOT, top)).map((name) => `${top}/${name}/package.json`),
  );
  const files = ['package.json', 'package-lock.json', ...workspaces].map((file) => join(ROOT, file));
  return digest(files.filter((file) => existsSync(file)).map(contentOf));
}

export function installDependencies() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new SetupError(`Node ${process.versions.node} is too old. Install 20.19 or later from https://nodejs.org.`);
  }
  if (stampOf(MODULES) === manifestStamp()) return;
  say('Installing npm packages');
  // The settings of an npm command that started this script, such as --global, must not reach this one.
  const flags = ['--global=false', '--dry-run=false', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  const args = ['install', '--prefix', ROOT, ...flags];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith('npm-cli.js')) run(process.execPath, [npm, ...args], { stdio: ['ignore', 2, 2] });
  else run('npm', args, { stdio: ['ignore', 2, 2], shell: process.platform === 'win32' });
  writeFileSync(join(MODULES, 'stamp'), manifestStamp());
}
