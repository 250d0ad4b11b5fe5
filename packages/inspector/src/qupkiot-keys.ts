// QUPKIoT's key schedule as docs/protocols/qupkiot.md states it, on noble.

import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { salsa20 } from '@noble/ciphers/salsa.js';
import { p256 } from '@noble/curves/nist.js';
import { expand, extract } from '@noble/hashes/hkdf.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { chachaProtection, type Protection } from './quic-packets.ts';

export interface Schedule {
  secret: Uint8Array;
  open(label: string, sealed: Uint8Array): Uint8Array;
  packets(label: string): Protection;
  resumptionSecret(): Uint8Array;
}

export function publishedSchedule(secret: Uint8Array, iv: Uint8Array): Schedule {
  const decrypt = (sealed: Uint8Array) => salsa20(secret, iv, sealed);
  return {
    secret,
    open: (_, sealed) => decrypt(sealed),
    packets: () => ({ open: decrypt }),
    resumptionSecret: () => secret,
  };
}

const derive = (secret: Uint8Array, label: string, length = 32) =>
  expand(sha256, secret, utf8ToBytes(`qupkiot ${label}`), length);

export function hardenedSchedule(salt: Uint8Array, ...material: Uint8Array[]): Schedule {
  const secret = extract(sha256, concatBytes(...material), salt);
  return {
    secret,
    open: (label, sealed) => chacha20poly1305(derive(secret, label), new Uint8Array(12)).decrypt(sealed),
    packets(label) {
      const direction = derive(secret, label);
      return chachaProtection(derive(direction, 'key'), derive(direction, 'iv', 12), derive(direction, 'header'));
    },
    resumptionSecret: () => derive(secret, 'resumption'),
  };
}

export const transcript = (...messages: Uint8Array[]) => sha256(concatBytes(...messages));

/** The x coordinate of the shared point. */
export const agree = (privateKey: Uint8Array, point: Uint8Array) => p256.getSharedSecret(privateKey, point).slice(1);
