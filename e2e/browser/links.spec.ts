import { expect } from '@playwright/test';
import { test } from './lab.ts';
import { contentOf, fragmentOf, pack, savedWorks } from './links.ts';

const PLAIN = 'protocol: tls13\n';

function badLinks(good: string): [what: string, fragment: string, reason: string | RegExp][] {
  const damaged = 'is damaged or was cut short';
  const middle = good.length >> 1;
  const aliases = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  return [
    ['cut in the middle', good.slice(0, middle), damaged],
    ['cut in its checksum', good.slice(0, -2), damaged],
    [
      'one letter changed',
      good.slice(0, middle) + (good[middle] === 'A' ? 'B' : 'A') + good.slice(middle + 1),
      damaged,
    ],
    ['not base64', '#v1.!!*%%é', damaged],
    ['without a version', '#hello', damaged],
    ['not compressed', `#v1.${Buffer.from('{"scenario":""}').toString('base64url')}`, damaged],
    ['not JSON', pack(PLAIN), damaged],
    ['not UTF-8', pack(Buffer.from('{"scenario":"\xff"}', 'latin1')), damaged],
    ['100 MB in 100 kB', pack(Buffer.alloc(100e6, ' ')), 'holds more than 2 MB'],
    ['from a later release', good.replace('#v1.', '#v2.'), 'newer Handshake Lab (format 2; this one reads 1)'],
    ['a list', fragmentOf([]), 'holds no scenario'],
    ['a field of the wrong type', fragmentOf({ scenario: PLAIN, point: -1 }), 'no usable value for "point"'],
    [
      'a selected field that is no text',
      fragmentOf({ scenario: PLAIN, selection: { kind: 'packet', index: 3, field: {} } }),
      'no usable value for "selection"',
    ],
    [
      'nested too deeply',
      pack(`{"scenario":"protocol: tls13","view":{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}}`),
      'no usable value for "view"',
    ],
    [
      'aliases that multiply',
      fragmentOf({ scenario: `${PLAIN}a0: &a0 x\n${aliases.join('\n')}` }),
      /cannot run.*alias/,
    ],
    ['too many devices', fragmentOf({ scenario: `${PLAIN}devices: 1e12` }), /line 2, devices: .*outside the range/],
    ['markup as a choice', fragmentOf({ scenario: 'protocol: <img src=x>' }), 'Unknown choice "<img src=x>"'],
  ];
}

test('a damaged or hostile link gets a clear message, and saved work stays as it was', async ({
  lab,
  page,
  address,
}) => {
  await lab.setting('Name').fill('My own work');
  await lab.setting('One-way delay').fill('123 ms');
  await expect.poll(async () => JSON.stringify(await savedWorks(page))).toContain('123 ms');
  await lab.settled();
  const [saved, verdict] = [await savedWorks(page), await lab.verdict.innerText()];
  const links = badLinks(new URL(await lab.shareLink()).hash);
  const alert = page.getByRole('alert');

  for (const [what, fragment, reason] of links) {
    await test.step(what, async () => {
      await page.goto(`${address}/${fragment}`);
      await expect(alert).toContainText(/^The link was not opened: it .* Your own work is as you left it\.$/);
      await expect(alert).toContainText(reason);
      await alert.locator('button').dispatchEvent('click');
    });
  }
  await expect(lab.setting('One-way delay')).toHaveValue('123 ms');

  await test.step('in a tab of its own, which opens on the saved work', async () => {
    const tab = await page.context().newPage();
    await tab.goto(`${address}/${links[0]?.[1]}`);
    await expect(tab.getByRole('alert')).toContainText('was cut short');
    await expect(tab.getByRole('region', { name: 'Where the time went' })).toHaveText(verdict, { useInnerText: true });
    // Leaving a page is what makes it save at once.
    await tab.goto('about:blank');
  });
  await page.reload();
  await expect(page.getByRole('heading', { name: 'My own work' })).toBeVisible();
  expect(Object.keys(await savedWorks(page))).toEqual(Object.keys(saved));
  const snapshots = (works: Record<string, string>) => Object.values(works).map((work) => JSON.parse(work).snapshot);
  expect(snapshots(await savedWorks(page))).toEqual(snapshots(saved));
});

test('a good link opens beside the saved work, though a mail program has broken it', async ({ lab, page, address }) => {
  await lab.setting('Name').fill('My own work');
  const theirs = fragmentOf({
    scenario: `# ${'A long comment. '.repeat(5000)}\nname: Their work\n${PLAIN}`,
    page: 'no such page',
    point: 99,
    focus: { client: 99, connection: 99 },
    selection: { kind: 'frame', index: 1e9 },
    view: { 'run.view': 42 },
    fieldOfALaterRelease: true,
  });
  await page.goto(`${address}/${theirs.slice(0, 30)}%0D%0A${theirs.slice(30)}).`);
  await expect(page.getByRole('heading', { name: 'Their work' })).toBeVisible();
  await expect(lab.diagram).toContainText('ClientHello');
  await expect(lab.diagram).toBeInViewport();
  await expect(page.getByRole('alert')).toContainText('unusable value for "run.view", which was left out');

  await lab.setting('One-way delay').fill('123 ms');
  await lab.choose('Recent work', 'My own work');
  await expect(lab.setting('One-way delay')).toHaveValue('50 ms');
  await lab.choose('Recent work', 'Their work');
  await expect(lab.setting('One-way delay')).toHaveValue('123 ms');
});

test('markup in a link’s names stays text in the page and in exported figures', async ({ visit, address }) => {
  const markup = '</text></title><img src=x onerror=alert(1)><script>alert(1)</script>&amp;';
  const name = `=1+1 ${markup}`;
  const cases = { [`@${markup}`]: { 'link.loss': 0 }, '<b>other</b>': { 'link.loss': 0.01 } };
  const scenario = `# ${markup}\n${JSON.stringify({ name, protocol: 'tls13', sweep: { '<i>case</i>': cases } })}`;
  const lab = await visit(`${address}/${fragmentOf({ scenario })}`);
  const { page } = lab;

  async function check(figure: string) {
    await expect(page.getByRole('heading', { name })).toBeVisible();
    const { bytes } = await lab.downloaded(() =>
      page.getByRole('button', { name: new RegExp(`${figure}.* as SVG`) }).click(),
    );
    const exported = await page.evaluate((svg) => {
      const file = new DOMParser().parseFromString(svg, 'image/svg+xml');
      return { title: file.title, strays: file.querySelectorAll('parsererror, img, script').length };
    }, String(bytes));
    expect(exported).toEqual({ title: expect.stringContaining(name), strays: 0 });
    await expect(page.locator('main :is(img, script)')).toHaveCount(0);
  }
  await expect(page.getByText(markup, { exact: true })).toBeVisible();
  await check('sequence');
  await lab.show('Sweep');
  await expect(lab.points).toContainText('<b>other</b>');
  await check('handshake time');

  const csv = String((await lab.downloaded(() => lab.choose('Download', 'Results (CSV)'))).bytes);
  expect(csv).toContain(markup);
  expect(csv).not.toMatch(/(^|,)"?[=@]/m);
  expect(contentOf(await lab.shareLink()).scenario).toBe(scenario);
});
