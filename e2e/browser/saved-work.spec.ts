import { expect } from '@playwright/test';
import { Lab, test } from './lab.ts';
import { savedWorks } from './links.ts';

test('work, the place in it and the steps to undo outlast a reload', async ({ lab, page }) => {
  const usual = await lab.handshakeSeconds();
  await lab.setting('Link').selectOption({ label: 'Satellite' });
  const bySatellite = await lab.handshakeSeconds();
  await lab.setting('One-way delay').fill('80 mss');
  await lab.show('Network');

  await page.reload();
  await expect(lab.setting('One-way delay')).toHaveValue('80 mss');
  await expect(page.getByRole('radio', { name: 'Network' })).toBeChecked();
  expect(await lab.handshakeSeconds()).toBe(bySatellite);

  await lab.button('Undo').click();
  await expect(page.getByRole('alert')).toHaveCount(0);
  await page.keyboard.press('Control+z');
  await expect(lab.setting('Link')).toHaveValue('4g');
  expect(await lab.handshakeSeconds()).toBe(usual);
  await expect(lab.button('Undo')).toBeDisabled();
  await page.keyboard.press('Control+y');
  await expect(lab.setting('Link')).toHaveValue('satellite');

  await lab.choose('Examples', 'QUIC with 0-RTT');
  await lab.button('Undo').click();
  await expect(lab.setting('Link')).toHaveValue('satellite');
  expect(await lab.handshakeSeconds()).toBe(bySatellite);
});

test('two tabs that change one work both keep their version', async ({ lab, page, context, address }) => {
  const titles = async () => Object.values(await savedWorks(page)).map((work) => JSON.parse(work).title);
  await lab.setting('Name').fill('Common');
  await expect.poll(titles).toEqual(['Common']);
  const other = new Lab(await context.newPage());
  await other.page.goto(address);
  await expect(other.setting('Name')).toHaveValue('Common');
  await other.setting('Name').fill('Second tab');
  await expect.poll(titles).toEqual(['Second tab']);
  await lab.setting('Name').fill('First tab');
  await expect.poll(async () => (await titles()).sort()).toEqual(['First tab', 'Second tab']);
});

test('work of a later release is left as it is, and a full storage is reported', async ({ visit, address }) => {
  const later = { name: 'handshake-lab.work.1', value: '{"version":2}' };
  const origins = [{ origin: address, localStorage: [later] }];
  const lab = await visit(address, { storageState: { cookies: [], origins } });
  const { page } = lab;
  await expect(page.getByRole('alert')).toContainText('saved work was not opened: it comes from a newer Handshake Lab');
  await lab.setting('Name').fill('Mine');
  await expect.poll(async () => Object.keys(await savedWorks(page))).toHaveLength(2);

  await page.evaluate(() => {
    for (let size = 2 ** 22; size >= 1; size /= 2) {
      try {
        localStorage.setItem(String(size), 'x'.repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await lab.setting('Name').fill('Mine, under a name that there is no room for');
  await expect(page.getByRole('region', { name: 'Notices' })).toContainText('storage is full');
  expect((await savedWorks(page))[later.name]).toBe(later.value);
});
