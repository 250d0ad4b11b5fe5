import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { commandLine, test } from './lab.ts';

test('the qlog is the command line’s, and a run without QUIC says that it has none', async ({ lab, page }, info) => {
  await lab.choose('Download', 'Log (qlog)');
  await expect(page.getByRole('alert')).toContainText('This run has no QUIC packets');

  await lab.choose('Examples', 'QUIC with 0-RTT');
  await lab.settled();
  const { bytes } = await lab.downloaded(() => lab.choose('Download', 'Log (qlog)'));
  const { traces } = JSON.parse(String(bytes)) as { traces: { vantage_point: { type: string } }[] };
  expect(traces.map(({ vantage_point }) => vantage_point.type).sort()).toEqual([
    'client',
    'client',
    'server',
    'server',
  ]);
  expect(String(bytes)).toContain('"packet_type":"0RTT"');

  const { path } = await lab.downloaded(() => lab.button('Save').click());
  commandLine('run', path, '--qlog', info.outputPath('run.qlog'));
  expect(String(bytes)).toBe(readFileSync(info.outputPath('run.qlog'), 'utf8'));
});

test('the PNG of a figure is its SVG at twice the size', async ({ lab, page }) => {
  const save = async (format: string) =>
    (await lab.downloaded(() => page.getByRole('button', { name: `as ${format}` }).click())).bytes;
  const [svg, png] = [String(await save('SVG')), await save('PNG')];
  const [, width, height] = /viewBox="0 0 (\d+) (\d+)"/.exec(svg) ?? [];
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([2 * Number(width), 2 * Number(height)]);
  const colours = await page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context?.drawImage(image, 0, 0);
    return new Set(new Uint32Array(context?.getImageData(0, 0, image.width, image.height).data.buffer ?? [])).size;
  }, png.toString('base64'));
  expect(colours).toBeGreaterThan(100);
});
