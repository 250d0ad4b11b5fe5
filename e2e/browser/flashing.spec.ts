import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { encodeFrame, KIND } from '../../packages/serial/src/frame.ts';
import { FakeChip, fakeImage } from '../../packages/serial/src/testing/fake-chip.ts';
import { GENERATED_FIRMWARE } from '../../scripts/lib/places.js';
import { inspect } from './screens/inspect.ts';
import { AGREED, boardRow, card } from './serial/board-page.ts';
import { test } from './serial/workshop.ts';

function expectImage(chip: FakeChip, file: string): void {
  const image = readFileSync(join(GENERATED_FIRMWARE, file));
  expect(chip.flash.subarray(0, image.length).equals(image)).toBe(true);
}

test('a blank ESP32-C3 is identified, flashed after a warning, and runs a handshake', async ({
  lab,
  page,
  workshop,
}) => {
  const cable = await workshop.cable();
  const chip = new FakeChip('esp32c3', cable.send);
  const qemu = workshop.qemu(cable);
  chip.program = (bytes) => chip.isBlank || qemu.receive(bytes);
  cable.device = chip;
  await lab.button('Connect a board…').click();
  await expect(card(page)).toContainText('This ESP32-C3 needs the lab’s firmware');
  await lab.button('Flash…').click();
  await expect(page.getByRole('dialog')).toContainText('This overwrites the program');
  await inspect(lab, 'Board: flashing', 'dialog:modal');
  expect(chip.isBlank).toBe(true);
  await lab.button('Overwrite and flash').click();
  await expect(card(page)).toContainText('Flashed and verified. Ready.');
  expectImage(chip, 'esp32c3.bin');
  await lab.button('Run a handshake').click();
  await expect(boardRow(page)).toContainText(AGREED);
});

test('a classic ESP32 is explained, and takes only an image that is meant for it', async ({ lab, page, workshop }) => {
  const cable = await workshop.cable();
  const chip = new FakeChip('esp32', cable.send, { wornAt: 20_000 });
  cable.device = chip;
  await lab.button('Connect a board…').click();
  await expect(card(page)).toContainText('The classic ESP32 has Xtensa cores');
  for (const [name, outcome] of [
    ['esp32c3', 'for another chip'],
    ['esp32', 'Verification failed'],
  ] as const) {
    expect(chip.isBlank).toBe(true);
    await lab.button('Flash…').click();
    await expect(lab.button('Overwrite and flash')).toHaveCount(0);
    await lab.upload('Choose my own image…', fakeImage(name));
    await lab.button('Overwrite and flash').click();
    await expect(page.getByRole('alert')).toContainText(outcome);
  }
  await expect(card(page)).not.toContainText('Flashed and verified');
});

test('a firmware of another version is named, and flashing is offered', async ({ lab, page, workshop }) => {
  const cable = await workshop.cable();
  const payload = Buffer.from('{"protocol":2,"firmware":"0.9.0","chip":"esp32c6"}');
  cable.intercept = ({ sequence }) => {
    cable.send(encodeFrame({ kind: KIND.reply, sequence, payload }));
    return false;
  };
  await lab.button('Connect a board…').click();
  await expect(page.getByRole('alert')).toContainText('speaks version 2');
  await expect(card(page)).toContainText('ESP32-C6');
  await expect(lab.button('Flash…')).toBeEnabled();
  await expect(lab.button('Self-test')).toHaveCount(0);
});

test('a blank ESP32-C6 whose USB port vanishes at each restart can be flashed, and is found again', async ({
  lab,
  page,
  workshop,
}) => {
  const cable = await workshop.cable();
  const chip = new FakeChip('esp32c6', cable.send);
  const qemu = workshop.qemu(cable);
  const replug = () => void cable.unplug().then(cable.plug);
  let isFlashed = false;
  chip.program = (bytes) => (isFlashed ? qemu.receive(bytes) : replug());
  cable.device = {
    receive: (bytes) => chip.receive(bytes),
    signals(signals) {
      const wasFlashing = chip.mode === 'stub';
      chip.signals(signals);
      if (!wasFlashing || chip.mode !== 'reset') return;
      [isFlashed, chip.mode] = [true, 'program'];
      replug();
    },
  };
  await lab.button('Connect a board…').click();
  await expect(page.getByRole('alert')).toContainText('The port keeps vanishing');
  await lab.button('Flash…').click();
  await lab.button('Overwrite and flash').click();
  await expect(card(page)).toContainText('Flashed and verified. Ready.');
  await expect(page.getByRole('alert')).toHaveCount(0);
  expectImage(chip, 'esp32c6.bin');
});
