import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { type IncomingMessage, type RequestOptions, request } from 'node:http';
import { expect, test } from 'vitest';
import { cli, portOf, ROOT, start } from './support.ts';

async function ask(port: number, options: RequestOptions): Promise<IncomingMessage> {
  const [response] = await once(request({ host: '127.0.0.1', port, agent: false, ...options }).end(), 'response');
  return response.resume();
}

test("serve gives the app's files and nothing else", async () => {
  const port = await portOf(start(ROOT, ['serve', '--port', '0']));
  expect(await ask(port, { path: '/?x=1' })).toMatchObject({
    statusCode: 200,
    headers: { 'content-type': 'text/html; charset=utf-8' },
  });
  for (const path of ['/../cli.js', '/%2e%2e/cli.js', '/..%2f..%2fpackage.json', '/assets/', '/%', '/%00']) {
    expect((await ask(port, { path })).statusCode, path).toBe(404);
  }
  expect((await ask(port, { method: 'POST' })).statusCode).toBe(405);
  expect((await ask(port, { headers: { host: 'rebound.invalid' } })).statusCode).toBe(403);
  expect(cli(ROOT, 'serve', '--port', `${port}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('already in use'),
  });
});

test('serve listens on loopback alone', async ({ skip }) => {
  if (process.platform !== 'linux') skip('only Linux lists its sockets in a file');
  const port = await portOf(start(ROOT, ['serve', '--port', '0']));
  const sockets = ['tcp', 'tcp6'].flatMap((table) =>
    existsSync(`/proc/net/${table}`) ? readFileSync(`/proc/net/${table}`, 'utf8').split('\n') : [],
  );
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  const listening = sockets
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => local?.endsWith(suffix) && state === '0A');
  expect(listening.map(([, local]) => local)).toEqual([`0100007F${suffix}`]);
});
