import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import {
  type BrowserContext,
  type BrowserContextOptions,
  test as base,
  expect,
  type Locator,
  type Page,
} from '@playwright/test';

const PROGRAM = fileURLToPath(new URL('../../apps/cli/bin/handshake-lab.js', import.meta.url));

/** What the command line writes to standard output. */
export const commandLine = (...words: string[]) =>
  execFileSync(process.execPath, [PROGRAM, ...words], { stdio: 'pipe' });

/** The page, in the words of somebody using it. */
export class Lab {
  readonly verdict: Locator;
  readonly diagram: Locator;
  readonly details: Locator;
  readonly points: Locator;

  constructor(readonly page: Page) {
    this.verdict = page.getByRole('region', { name: 'Where the time went' });
    this.diagram = page.getByRole('region', { name: 'Sequence diagram' });
    this.details = page.getByRole('region', { name: 'Details' });
    this.points = page.getByRole('table', { name: 'Sweep points' });
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  setting(label: string): Locator {
    return this.page.getByRole('complementary', { name: 'Scenario' }).getByLabel(label, { exact: true });
  }

  /** The band of the first packet in the sequence diagram that carries this message. */
  packet(message: string): Locator {
    return this.diagram
      .getByText(new RegExp(`^Packet \\d+: ${message}`))
      .first()
      .locator('..');
  }

  async show(tab: string): Promise<void> {
    await this.page.getByRole('radio', { name: tab, exact: true }).click();
  }

  async choose(menu: string, item: string): Promise<void> {
    await this.button(menu).click();
    await this.page.getByRole('menuitem', { name: item }).first().click();
  }

  /** Waits until the result is that of the settings as they stand. */
  async settled(): Promise<void> {
    await expect(this.page.locator('[aria-busy=true], progress')).toHaveCount(0);
  }

  async handshakeSeconds(): Promise<number> {
    await this.settled();
    const [, figure, unit] = /handshake took ([\d.]+)\s(m?s)/.exec(await this.verdict.innerText()) ?? [];
    return Number(figure) / (unit === 'ms' ? 1000 : 1);
  }

  async downloaded(action: () => Promise<void>): Promise<{ path: string; bytes: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), action()]);
    const path = await download.path();
    return { path, bytes: await readFile(path) };
  }

  async shareLink(): Promise<string> {
    await this.button('Share').click();
    const dialog = this.page.getByRole('dialog', { name: 'Share a link' });
    const link = await dialog.getByRole('textbox').inputValue();
    await dialog.getByRole('button', { name: 'Close' }).click();
    return link;
  }

  async upload(button: string, content: string | Buffer): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.button(button).click()]);
    await chooser.setFiles({ name: 'mine.yaml', mimeType: 'application/yaml', buffer: Buffer.from(content) });
  }
}

interface Fixtures {
  lab: Lab;
  /** Opens a link in a fresh profile. */
  visit(link: string, options?: BrowserContextOptions): Promise<Lab>;
  watch(context: BrowserContext, address: string): void;
}

/** Every test opens the page as `serve` serves it, and fails if the page logs an error or asks another host for anything. */
export const test = base.extend<Fixtures, { address: string }>({
  address: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const server = spawn(process.execPath, [PROGRAM, 'serve', '--port', '0'], {
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const [greeting] = await once(server.stdout, 'data');
      await use(/http:\/\/[\w.:]+/.exec(String(greeting))?.[0] ?? '');
      server.kill();
    },
    { scope: 'worker' },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above
  async watch({}, use) {
    const complaints: string[] = [];
    await use((context, address) => {
      context.on('weberror', (error) => complaints.push(error.error().message));
      context.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
      context.on('request', (request) => {
        if (
          !request
            .url()
            .replace(/^blob:/, '')
            .startsWith(address)
        )
          complaints.push(`Asked for ${request.url()}`);
      });
    });
    expect(complaints).toEqual([]);
  },
  async lab({ page, context, address, watch }, use) {
    watch(context, address);
    await page.goto(address);
    const lab = new Lab(page);
    await expect(lab.verdict).toContainText('The handshake took');
    await use(lab);
  },
  async visit({ browser, watch }, use) {
    const contexts: BrowserContext[] = [];
    await use(async (link, options) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      watch(context, new URL(link).origin);
      const page = await context.newPage();
      await page.goto(link);
      return new Lab(page);
    });
    for (const context of contexts) await context.close();
  },
});
