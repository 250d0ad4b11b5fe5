import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { test } from './lab.ts';
import { fragmentOf } from './links.ts';

const chosenField = (page: Page) => page.getByRole('treeitem', { selected: true });
const markedBytes = async (page: Page) =>
  (await page.getByRole('gridcell', { selected: true }).allInnerTexts()).join('');

async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

test('fields and bytes mark each other from the keyboard, and a link keeps the field', async ({ lab, page, visit }) => {
  await lab.packet('ClientHello').click();
  await expect(chosenField(page)).toContainText('ClientHello');
  await press(page, 'f', 'ArrowDown', 'ArrowDown', 'ArrowDown');
  await expect(chosenField(page)).toContainText('legacy_version TLS 1.2');
  await expect(lab.details).toContainText('Frozen at TLS 1.2 for old middleboxes');
  expect(await markedBytes(page)).toBe('0303');

  await press(page, 'Tab', 'Tab', 'ArrowRight', 'ArrowRight');
  await expect(page.getByRole('grid')).toBeFocused();
  await expect(chosenField(page)).toContainText('random');
  const random = await markedBytes(page);
  await expect(chosenField(page)).toHaveText(`random ${random} 32 B`);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  const other = await visit(await lab.shareLink());
  await expect(chosenField(other.page)).toHaveText(`random ${random} 32 B`);
  await other.page.getByRole('gridcell').first().click();
  await expect(chosenField(other.page)).toContainText('msg_type ClientHello (1)');
  await press(other.page, 'f', 'ArrowLeft', 'ArrowLeft', 'Home', 'Enter', 'ArrowRight');
  await expect(chosenField(other.page)).toContainText('version_and_length');
  await press(other.page, 'Escape');
  await expect(other.details).toHaveCount(0);
});

test('the map opens an encrypted message, which stays shut without the keys', async ({ lab, page }) => {
  await lab.show('Bytes');
  const svg = await lab.downloaded(() => lab.button('Save the map of bytes as SVG').click());
  // Two certificates and the handshake, each signed with ML-DSA-65.
  expect(String(svg.bytes)).toContain('Signatures 9,927 B');

  await page.getByRole('button', { name: 'Finished from the device' }).press('Enter');
  await expect(lab.details).toContainText('opened with this run’s keys');
  await expect.poll(() => markedBytes(page)).toMatch(/^14000020/);
  await page.getByLabel('Reading').selectOption('Bytes as sent');
  await expect.poll(() => markedBytes(page)).toMatch(/^(?!14000020)\w{72}$/);
  await page.getByLabel('Reading').selectOption('Without the keys');
  await expect(chosenField(page)).toContainText('TLS record encrypted');
  await expect(page.getByRole('treeitem', { name: 'Finished' })).toHaveCount(0);
});

test('the key schedule of a hybrid stops short with the curve’s private key alone', async ({ lab, page }) => {
  await lab.show('Keys');
  const figure = page.getByRole('region', { name: 'Views of the run' }).getByRole('figure');
  await expect(figure).toContainText(/opened (\d) of \1 encrypted records\. 6 of 6 checks passed/);
  await page.getByRole('button', { name: /^Client handshake secret/ }).press('Enter');
  await expect(page.getByRole('region', { name: 'Chosen value' })).toContainText(
    /same as the one that the engine used.*[0-9a-f]{64}/,
  );
  const png = await lab.downloaded(() => lab.button('Save the key schedule as PNG').click());
  expect(png.bytes.subarray(1, 4).toString()).toBe('PNG');

  await page.getByLabel('Keys held').selectOption('classical');
  await expect(figure).toContainText('opened 0 of');
  await expect(page.getByRole('button', { name: /^X25519 secret: [0-9a-f]{8}/ })).toBeVisible();
  await expect(lab.button('Handshake secret: unknown')).toBeVisible();
});

test('a sized run offers to run with real keys, and a radio frame opens as fields', async ({ address, visit }) => {
  const scenario = 'protocol: tls13\nlink: 802.15.4\ncrypto: sized';
  const selection = { kind: 'frame', index: 0, field: 'pan_id' };
  const lab = await visit(`${address}/${fragmentOf({ scenario, selection, view: { 'run.view': 'keys' } })}`);
  await expect(chosenField(lab.page)).toContainText('pan_id 0xcafe');
  await lab.button('Run it with real cryptography').click();
  await expect(lab.page.getByText('6 of 6 checks passed')).toBeVisible();
});
