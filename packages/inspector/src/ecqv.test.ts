import type { Trace } from '@handshake-lab/engine';
import { createNodePool } from '@handshake-lab/engine/node';
import { requireScenario } from '@handshake-lab/scenario';
import { bytesToHex, concatBytes } from '@noble/curves/utils.js';
import { afterAll, expect, test } from 'vitest';
import { followEcqv } from './ecqv.ts';
import { publicKeyOf, SUITES } from './ecqv-keys.ts';

const pool = createNodePool(new URL('../../../dist/', import.meta.url), 1);
afterAll(() => pool.close());

async function traced(protocol: object, more: object = {}): Promise<Trace> {
  const scenario = requireScenario(JSON.stringify({ protocol: { type: 'ecqv-kmp', ...protocol }, ...more }));
  return (await pool.trace(scenario)).trace;
}

/** What the engine's own code arrived at. */
function kept(trace: Trace, host: number, label: string, id?: Uint8Array): Uint8Array {
  const slice = ([offset, length]: [number, number]) => trace.bytes.slice(offset, offset + length);
  const secret = trace.secrets.find(
    (one) => one.host === host && one.label === label && (!id || bytesToHex(slice(one.id)) === bytesToHex(id)),
  );
  if (!secret) throw new Error(`Host ${host} kept no ${label}.`);
  return slice(secret.value);
}

test.each([
  ['secp160r1', 'implicit'],
  ['p256', 'implicit'],
  ['secp160r1', 'explicit'],
] as const)(
  'noble recomputes the public keys and session keys on %s with %s certificates',
  async (curve, certificates) => {
    const trace = await traced({ curve, certificates }, { devices: 2, traffic: { connections: 2 } });
    const sessions = followEcqv(trace).filter(({ coordinator }) => coordinator.authenticated);
    expect(new Set(sessions.map(({ linkKey }) => bytesToHex(linkKey))).size).toBe(4);
    for (const { host, child, coordinator, preLinkKey, linkKey } of sessions) {
      for (const [side, party] of [
        [host, child],
        [0, coordinator],
      ] as const) {
        const nonces = concatBytes(child.nonce, coordinator.nonce);
        expect(party.authenticated).toBe(true);
        expect(party.publicKey).toEqual(publicKeyOf(SUITES[curve], kept(trace, side, `ecqv ${curve} private key`)));
        expect(preLinkKey).toEqual(kept(trace, side, 'ecqv pre-link key', nonces));
        expect(linkKey).toEqual(kept(trace, side, 'ecqv link key', nonces));
      }
    }
  },
);

test.each(['mic-32', 'mic-64', 'mic-128', 'enc', 'enc-mic-32', 'enc-mic-64', 'enc-mic-128'])(
  'noble opens the data frames at security level %s',
  async (securityLevel) => {
    const [session] = followEcqv(
      await traced({ securityLevel }, { traffic: { request: 20, response: 3, messages: 2 } }),
    );
    const step = (number: number, length: number) => Uint8Array.of(0, 0, 0, number, ...new Uint8Array(length));
    expect(session?.frames.map(({ payload }) => payload)).toEqual([step(0, 20), step(0, 3), step(1, 20), step(1, 3)]);
  },
);

test('noble agrees that a replayed authentication field is wrong', async () => {
  const [session] = followEcqv(await traced({ fault: 'replay' }));
  expect([session?.child.authenticated, session?.coordinator.authenticated]).toEqual([false, false]);
});

test('an altered certificate gives a public key that is not its holder’s', async () => {
  const trace = await traced({ fault: 'altered-certificate' });
  const [session] = followEcqv(trace);
  expect(session?.child.publicKey).toHaveLength(40);
  expect(session?.child.publicKey).not.toEqual(
    publicKeyOf(SUITES.secp160r1, kept(trace, 1, 'ecqv secp160r1 private key')),
  );
});
