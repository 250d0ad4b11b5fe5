import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { copyModule } from '../../scripts/lib/module.js';
import { GENERATED_ENGINE } from '../../scripts/lib/places.js';
import { which } from '../../scripts/lib/shell.js';
import { sourceStamp } from '../../scripts/lib/stamp.js';
import { cli, execute, portOf, ROOT, requireProgram, rowsOf, scratch, start, succeeded } from './support.ts';

const SCENARIO = 'protocol: { type: tls13, signature: falcon-512 }\nlink: satellite\n';
const MINUTES = 60_000;

const SCRIPT = `import { simulate } from 'handshake-lab';
const [row] = await simulate({ protocol: { type: 'tls13', signature: 'falcon-512' }, link: 'satellite' });
console.log(row?.outcome, row?.handshake_s?.toString());
// @ts-expect-error: there is no such link
await simulate({ protocol: 'tls13', link: 'satelite' }).catch((error) => console.log(error.name));
`;

/** A machine with Node, npm and Git, and no Rust. */
function onlyNode(folder: string): NodeJS.ProcessEnv {
  const bin = join(folder, 'bin');
  mkdirSync(bin);
  for (const program of ['node', 'npm', 'npx', 'git', 'sh', 'basename', 'sed', 'uname'])
    symlinkSync(which(program) ?? program, join(bin, program));
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(HANDSHAKE_LAB_|VITEST|NODE_ENV|INIT_CWD|npm_(?!config_(registry|cache)$))/.test(name),
  );
  return {
    ...Object.fromEntries(kept),
    PATH: bin,
    XDG_CACHE_HOME: join(folder, 'cache'),
    npm_config_prefer_offline: 'true',
  };
}

/** The working tree as a fresh clone would have it just after `npm run refresh-prebuilt`. */
function cleanCopy(folder: string): string {
  const copy = join(folder, 'source');
  const listed = succeeded(
    execute(ROOT, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']),
  ).split('\0');
  for (const file of listed) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  copyModule(GENERATED_ENGINE, join(copy, 'wasm/prebuilt'), sourceStamp(join(copy, 'wasm')));
  return copy;
}

async function expectPage(port: number): Promise<void> {
  const page = await (await fetch(`http://127.0.0.1:${port}/`)).text();
  const script = await fetch(
    new URL(/<script[^>]* src="([^"]+)"/.exec(page)?.[1] ?? 'missing', `http://127.0.0.1:${port}/`),
  );
  expect(script.headers.get('content-type')).toContain('javascript');
}

const SOURCES: Record<string, (copy: string, env: NodeJS.ProcessEnv) => string> = {
  "npm pack's tarball": (copy, env) =>
    join(copy, JSON.parse(succeeded(execute(copy, 'npm', ['pack', '--json'], env)))[0].filename),
  'a git URL': (copy) => {
    const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
    for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Test']])
      succeeded(execute(copy, 'git', args));
    return `git+${pathToFileURL(copy)}`;
  },
};

test.for(Object.entries(SOURCES))(
  'installed with only Node from %s, everything works',
  { timeout: 15 * MINUTES },
  async ([, source], context) => {
    requireProgram(context, 'git');
    const [folder, project] = [
      scratch(),
      scratch({ 'package.json': '{"type":"module"}', 'a.yaml': SCENARIO, 'script.js': SCRIPT }),
    ];
    const env = onlyNode(folder);
    const inProject = (program: string, ...args: string[]) => succeeded(execute(project, program, args, env));
    inProject('npm', 'install', '--no-audit', source(cleanCopy(folder), env));

    const csv = inProject('npx', '--no', 'handshake-lab', 'run', 'a.yaml');
    expect(csv).toBe(succeeded(cli(project, 'run', 'a.yaml')));
    expect(inProject('npx', '--no', 'handshake-lab', 'reproduce', 'ecqv-kmp', '--out', '-')).toMatch(
      /^paper,.*\r\necqv-kmp,/,
    );
    await expectPage(await portOf(start(project, ['serve', '--port', '0'], 'node_modules/.bin/handshake-lab', env)));

    expect(inProject('node', 'script.js')).toBe(`ok ${rowsOf(csv)[0]?.handshake_s}\nScenarioError\n`);
    writeFileSync(join(project, 'script.ts'), SCRIPT);
    inProject(
      'node',
      join(ROOT, 'node_modules/typescript/bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      'script.ts',
    );
    const schema = JSON.parse(readFileSync(join(project, 'node_modules/handshake-lab/dist/schema.json'), 'utf8'));
    expect(schema.properties).toHaveProperty('protocol');
  },
);

test('with only Node, a fresh clone starts, but not once its Rust differs from the prebuilt module', {
  timeout: 15 * MINUTES,
}, async (context) => {
  requireProgram(context, 'git');
  const folder = scratch();
  const [copy, env] = [cleanCopy(folder), onlyNode(folder)];
  await expectPage(await portOf(start(copy, ['--port', '0'], 'scripts/start.js', env)));

  writeFileSync(join(copy, 'wasm/base/src/changed.rs'), '');
  expect(execute(copy, 'npm', ['start'], env)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('needs a Rust toolchain'),
  });
});
