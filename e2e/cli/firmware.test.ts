// The images that the page flashes, as Espressif's own tool reads them.

import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, type TestContext, test } from 'vitest';
import { CHIPS } from '../../scripts/lib/firmware.js';
import { SERVED_FIRMWARE } from '../../scripts/lib/places.js';
import { execute, ROOT, scratch, succeeded } from './support.ts';

const PYTHON = process.env.HANDSHAKE_LAB_PYTHON ?? 'python3';
const PARTITION_TABLE = 0x8000;
const FLASH_BYTES = 4 * 2 ** 20;

function requireThat({ skip }: TestContext, holds: boolean, what: string): void {
  if (holds) return;
  if (process.env.CI) throw new Error(`This test needs ${what}.`);
  skip(`it needs ${what}`);
}

function imageOf(context: TestContext, chip: string): Buffer {
  const file = join(SERVED_FIRMWARE, `${chip}.bin`);
  requireThat(context, existsSync(file), 'the firmware');
  return readFileSync(file);
}

/** esptool reads no further than the first program of a file, and exits with 0 whatever the checksum. */
function inspect(context: TestContext, program: Uint8Array): string {
  requireThat(context, execute(ROOT, PYTHON, ['-c', 'import esptool']).status === 0, 'esptool');
  return succeeded(
    execute(scratch({ 'program.bin': program }), PYTHON, ['-m', 'esptool', 'image-info', 'program.bin']),
  );
}

/** An entry has 32 bytes: a magic number, a type (0 for a program), a subtype, an offset and a size. */
function programPartition(image: Buffer) {
  for (let entry = PARTITION_TABLE; image.readUInt16LE(entry) === 0x50aa; entry += 32)
    if (image[entry + 2] === 0) return { offset: image.readUInt32LE(entry + 4), size: image.readUInt32LE(entry + 8) };
  throw new Error('The partition table names no program.');
}

describe.for(CHIPS)('the image for the %s', (chip) => {
  test('holds a sound bootloader, and a sound program where the partition table says', (context) => {
    const image = imageOf(context, chip);
    const { offset, size } = programPartition(image);
    expect(image.length).toBeLessThanOrEqual(offset + size);
    expect(offset + size).toBeLessThanOrEqual(FLASH_BYTES);
    const reports = [image.subarray(0, PARTITION_TABLE), image.subarray(offset)].map((part) => inspect(context, part));
    for (const report of reports) {
      expect(report).toMatch(new RegExp(`Chip ID: \\d+ \\(ESP32-${chip.slice(-2)}\\)`, 'i'));
      expect(report).toMatch(/Checksum: \w+ \(valid\)/);
      expect(report).toMatch(/Validation hash: \w+ \(valid\)/);
      expect(report).toContain('Flash mode: DIO');
    }
    expect(reports[1]).toContain('Project name: lab-firmware');
  });

  test('fails that check with one bit changed', (context) => {
    const image = imageOf(context, chip);
    const program = image.subarray(programPartition(image).offset);
    program.writeUInt8(program.readUInt8(1000) ^ 1, 1000);
    expect(inspect(context, program)).toMatch(/Validation hash: \w+ \(invalid\)/);
  });

  test('is what the manifest describes, and names no folder of its builder', (context) => {
    const image = imageOf(context, chip);
    const [sha256, md5] = ['sha256', 'md5'].map((name) => createHash(name).update(image).digest('hex'));
    const { images } = JSON.parse(readFileSync(join(SERVED_FIRMWARE, 'manifest.json'), 'utf8'));
    expect(images).toContainEqual({ chip, file: `${chip}.bin`, offset: 0, bytes: image.length, sha256, md5 });
    expect([ROOT, join(homedir(), '.c')].filter((folder) => image.includes(folder))).toEqual([]);
  });
});
