import { sha512 } from '@noble/hashes/sha2.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dragKeystream } from './keystream.ts';

const SECRET = new TextEncoder().encode('The meter reads 40,211 kWh today');
const noise = (seed: string) => sha512(new TextEncoder().encode(seed));

test('a keystream is found at any shift, and another one gives nothing', () => {
  const property = fc.property(fc.string(), fc.nat(32), (seed, shift) => {
    const ciphertext = SECRET.map((byte, at) => byte ^ (noise(seed)[shift + at] ?? 0));
    expect(dragKeystream(noise(seed), ciphertext)).toEqual({ start: 0, bytes: SECRET });
    expect(dragKeystream(noise(`other ${seed}`), ciphertext)).toBeNull();
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
