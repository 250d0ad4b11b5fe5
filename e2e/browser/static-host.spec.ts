import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { test as base, Lab } from './lab.ts';

const BUILD = new URL('../../dist/web/', import.meta.url);
const FOLDER = '/courses/iot%20security/lab/';
/** Like many a host, it does not know WebAssembly's media type. */
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

interface Host {
  link: string;
  /** The files that it has sent, by path. */
  sent: Map<string, Buffer>;
  /** It answers for these paths once the promise has resolved. */
  delay: { paths: RegExp; until: Promise<unknown> } | null;
  /** It serves these in place of the build's files. */
  replaced: Map<string, Buffer>;
  stop(): void;
}

/** A plain file server with the build in a folder, and nothing outside it. */
const test = base.extend<{ host: Host }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  async host({}, use) {
    const server = createServer(async ({ url = '' }, response) => {
      if (host.delay?.paths.test(url)) await host.delay.until;
      const path = url.slice(FOLDER.length) || 'index.html';
      const file =
        url.startsWith(FOLDER) && (host.replaced.get(path) ?? (await readFile(new URL(path, BUILD)).catch(() => null)));
      if (!file) return response.writeHead(404).end();
      host.sent.set(path, file);
      const type = TYPES[extname(path)] ?? 'application/octet-stream';
      // Or the browser's own cache could stand in for the service worker's.
      response.writeHead(200, { 'Content-Type': type, 'Cache-Control': 'no-store' }).end(file);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const host: Host = {
      link: `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`,
      sent: new Map(),
      delay: null,
      replaced: new Map(),
      stop: () => server.close().closeAllConnections(),
    };
    await use(host);
    host.stop();
  },
});

test('the first diagram needs under 900 kB and not the module, which then gives the same', async ({ visit, host }) => {
  let release = () => {};
  host.delay = { paths: /\.wasm$/, until: new Promise<void>((resolve) => (release = resolve)) };
  const lab = await visit(host.link);
  await expect(lab.diagram).toContainText('ClientHello');
  const gzipped = [...host.sent.values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
  expect(gzipped).toBeLessThan(900_000);

  const capture = async () => (await lab.downloaded(() => lab.choose('Download', 'Capture (pcapng)'))).bytes;
  const [verdict, ofBuild] = [await lab.verdict.innerText(), await capture()];
  await lab.setting('Link').selectOption({ label: 'Satellite' });
  release();
  await expect(lab.verdict).not.toHaveText(verdict, { useInnerText: true });
  await lab.button('Undo').click();
  await expect(lab.verdict).toHaveText(verdict, { useInnerText: true });
  expect((await capture()).equals(ofBuild)).toBe(true);
});

test('the build runs from a folder of a plain host, and after one visit without it', async ({ visit, host }) => {
  const first = await visit(host.link, { serviceWorkers: 'allow' });
  await first.setting('Link').selectOption({ label: 'Satellite' });
  const online = await first.handshakeSeconds();
  const link = await first.shareLink();
  expect(link.startsWith(`${host.link}#v1.`)).toBe(true);
  await first.setting('Link').selectOption({ label: 'WiFi' });
  await first.page.waitForFunction(() => navigator.serviceWorker.controller);

  host.stop();
  const lab = new Lab(await first.page.context().newPage());
  await first.page.close();
  await lab.page.goto(link);
  await expect(lab.verdict).toBeVisible();
  expect(await lab.handshakeSeconds()).toBe(online);

  // None of this code was loaded while the host was there.
  await lab.show('Text');
  await expect(lab.page.getByLabel('Scenario text')).toContainText('satellite');
  await lab.choose('Examples', 'QUPKIoT over a Kademlia DHT');
  await lab.show('DHT');
  await expect(lab.page.getByRole('region', { name: 'Views of the run' })).toContainText('found the key');
  await lab.show('Sweep');
  await expect(lab.page.getByText(/^Finished/)).toBeVisible();
});

test('an open tab says when the host has a newer build', async ({ visit, host }) => {
  const { page } = await visit(host.link, { serviceWorkers: 'allow' });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const notices = page.getByRole('region', { name: 'Notices' });
  await expect(notices).toHaveCount(0);

  const script = /assets\/index-[\w-]+\.js/.exec(String(host.sent.get('index.html')))?.[0] ?? '';
  const worker = String(host.sent.get('service-worker.js')).replace("BUILD = '", "BUILD = 'newer");
  host.replaced.set('service-worker.js', Buffer.from(worker.replace(script, 'assets/newer.js')));
  host.replaced.set('assets/newer.js', Buffer.from(''));
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await expect(notices).toContainText('A newer Handshake Lab is ready');
});
