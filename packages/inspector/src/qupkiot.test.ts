import type { Slice } from '@handshake-lab/engine';
import { createNodePool } from '@handshake-lab/engine/node';
import { requireScenario } from '@handshake-lab/scenario';
import { bytesToHex } from '@noble/hashes/utils.js';
import { afterAll, describe, expect, test } from 'vitest';
import { followQupkiot, type QupkiotVariant } from './qupkiot.ts';

const pool = createNodePool(new URL('../../../dist/', import.meta.url), 1);
afterAll(() => pool.close());

async function run(variant: QupkiotVariant, resumption: string) {
  const scenario = {
    protocol: { type: 'qupkiot', variant, resumption },
    link: 'custom',
    traffic: { connections: 3, interval: '1 min', request: 20, response: 30 },
  };
  const { trace } = await pool.trace(requireScenario(JSON.stringify(scenario), [], 'test'));
  const withoutAnswers = { ...trace, secrets: trace.secrets.filter(({ label }) => label === 'p256 private key') };
  return { trace, sessions: followQupkiot(withoutAnswers, 1, variant) };
}

describe.each(['published', 'hardened'] as const)('%s QUPKIoT', (variant) => {
  test('noble recomputes both sides’ session keys from the wire and the private keys, and reads the data', async () => {
    const { trace, sessions } = await run(variant, '0-rtt');
    const hex = ([offset, length]: Slice) => bytesToHex(trace.bytes.subarray(offset, offset + length));
    expect(sessions.map(({ resumed }) => resumed)).toEqual([false, true, true]);
    for (const { deviceNonce, serverNonce, secret, echoes, request, response } of sessions) {
      const kept = trace.secrets.filter(
        ({ label, id }) => label === 'qupkiot session secret' && hex(id) === bytesToHex(deviceNonce),
      );
      expect(kept.map(({ host }) => host).sort()).toEqual([0, 1]);
      expect(kept.map(({ value }) => hex(value))).toEqual([bytesToHex(secret), bytesToHex(secret)]);
      expect(echoes).toEqual({ device: serverNonce, server: deviceNonce });
      expect(new TextDecoder().decode(request)).toBe(`${'GET /'.padEnd(18, '.')}\r\n`);
      expect(new TextDecoder().decode(response)).toBe('Response'.padEnd(30, '.'));
    }
  });

  test(`full handshakes ${variant === 'published' ? 'all share one key' : 'each have their own key'}`, async () => {
    const { sessions } = await run(variant, 'none');
    expect(new Set(sessions.map(({ secret }) => bytesToHex(secret))).size).toBe(variant === 'published' ? 1 : 3);
  });
});
