// The fixtures were written by the first release. People hold such links and files, so never write them again.

import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { type Lab, test } from './lab.ts';
import { contentOf } from './links.ts';

const fixture = (name: string) => readFileSync(new URL(`fixtures/version-1/${name}`, import.meta.url), 'utf8');
const LINK = fixture('link.txt').trim();

/** What the link and the storage both hold is on the screen, and none of it is missing from a new link. */
async function expectWhole(lab: Lab): Promise<void> {
  const { page } = lab;
  await expect(page.getByRole('heading', { name: 'Zähler im Keller' })).toBeVisible();
  await expect(lab.details).toContainText('Packet 99');
  const pickers = { 'Sweep point': '1', Repeat: '1', 'Device shown': '2', 'Connection shown': '1' };
  for (const [label, value] of Object.entries(pickers))
    await expect(page.getByLabel(label, { exact: true })).toHaveValue(value);
  await expect(page.getByRole('radio', { name: 'Network' })).toBeChecked();
  expect(contentOf(await lab.shareLink())).toMatchObject(contentOf(LINK));

  await lab.show('Compare');
  await expect(page.getByRole('main')).toContainText('X25519');
  await lab.show('Sweep');
  await expect(page.getByLabel('First chart')).toHaveValue('energy_j');
  await expect(page.getByRole('checkbox', { name: 'Log' }).first()).toBeChecked();
  await expect(page.getByRole('alert')).toHaveCount(0);
}

test('a link of version 1 opens whole', async ({ visit, address }) => {
  await expectWhole(await visit(`${address}/${LINK}`));
});

test('browser storage of version 1 opens whole', async ({ visit, address }) => {
  const records = Object.entries(JSON.parse(fixture('storage.json')));
  const localStorage = records.map(([name, record]) => ({ name, value: JSON.stringify(record) }));
  const lab = await visit(address, { storageState: { cookies: [], origins: [{ origin: address, localStorage }] } });
  await expect(lab.page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await expectWhole(lab);
});

test('a scenario file of version 1 opens whole, also as Windows saves it', async ({ lab, page }) => {
  const text = fixture('scenario.yaml');
  await lab.upload('Open…', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
  await expect(page.getByText('Finished 2 points × 2 repeats')).toBeVisible();
  const settings = { Coverage: 'ce1', 'Packet loss': '1%', 'Drop packets': '4', Resumption: 'ticket', Seed: '7' };
  for (const [label, value] of Object.entries(settings)) await expect(lab.setting(label)).toHaveValue(value);
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(String((await lab.downloaded(() => lab.button('Save').click())).bytes)).toBe(text);
});
