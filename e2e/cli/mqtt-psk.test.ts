import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, rowsOf, scratch, succeeded } from './support.ts';

test("calibrated on the PSK time alone, MQTT's modes come out in the paper's order", () => {
  const folder = scratch();
  succeeded(cli(folder, 'reproduce', 'mqtt-psk', '--out', 'figures.csv'));
  const rows = rowsOf(readFileSync(join(folder, 'figures.csv'), 'utf8'));
  const simulated = (quantity: string) => Number(rows.find((row) => row.quantity === quantity)?.simulated);

  for (const reading of ['30 connections', 'one connection']) {
    expect(simulated(`Execution time, ECDHE-PSK, ${reading}`)).toBeCloseTo(2.58, 1);
    for (const metric of ['Bytes on the wire', 'Execution time', 'Processor time', 'Processor share']) {
      const of = (mode: string) => simulated(`${metric}, ${mode}, ${reading}`);
      expect(of('password'), `${metric}, ${reading}`).toBeLessThan(of('ECDHE-PSK'));
      expect(of('ECDHE-PSK'), `${metric}, ${reading}`).toBeLessThan(of('ECDHE-ECDSA'));
    }
  }
});
