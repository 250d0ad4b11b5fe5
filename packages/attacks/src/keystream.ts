// Crib dragging: where two ciphertexts share a keystream, their XOR is that of their plaintexts.

/** By how much the headers before two messages may differ in length. */
const FARTHEST = 512;
/** Noise passes for text of this length about once in five million tries. */
const SHORTEST = 16;

const isText = (byte: number) => (byte >= 0x20 && byte < 0x7f) || byte === 0x0a || byte === 0x0d;

export interface Recovered {
  /** Where in the ciphertext these bytes lie. */
  start: number;
  bytes: Uint8Array;
}

/** Slides a keystream along a ciphertext, and gives the longest overlap that turns wholly into text. */
export function dragKeystream(keystream: Uint8Array, ciphertext: Uint8Array): Recovered | null {
  let best: Recovered | null = null;
  for (let shift = -FARTHEST; shift <= FARTHEST; shift++) {
    const [start, end] = [Math.max(shift, 0), Math.min(ciphertext.length, keystream.length + shift)];
    if (end - start < Math.max(SHORTEST, (best?.bytes.length ?? 0) + 1)) continue;
    const overlap = ciphertext.subarray(start, end);
    const decrypt = (byte: number, at: number) => byte ^ (keystream[start + at - shift] ?? 0);
    if (overlap.every((byte, at) => isText(decrypt(byte, at)))) best = { start, bytes: overlap.map(decrypt) };
  }
  return best;
}
