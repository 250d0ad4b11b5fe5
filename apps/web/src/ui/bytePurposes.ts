import type { BytePurpose } from '@handshake-lab/inspector';
import { purposeColour } from './colours.ts';

const purpose = (label: string, colour: string, help: string) => ({ label, help, colour: purposeColour(colour) });

/** What single bytes are for, in the colours that the sequence diagram gives whole messages. */
export const BYTE_PURPOSES: Record<BytePurpose, ReturnType<typeof purpose>> = {
  'key-share': purpose('Key shares', 'key-exchange', 'Public keys and ciphertexts from which the session keys come.'),
  certificate: purpose('Certificates', 'certificate', 'Names and public keys, without the issuers’ signatures.'),
  signature: purpose('Signatures', 'signature', 'Of the handshake, and of the issuers in the certificates.'),
  confirmation: purpose('Confirmation', 'confirmation', 'Proof that both sides hold the same keys.'),
  negotiation: purpose('Negotiation', 'negotiation', 'Versions, algorithms, settings and nonces.'),
  ticket: purpose('Tickets', 'ticket', 'What lets the next connection skip the certificates.'),
  lookup: purpose('Look-up', 'lookup', 'Asking a third party for a key.'),
  application: purpose('Application data', 'application', 'What the connection is for.'),
  opaque: purpose('Opaque', 'opaque', 'Filler, or ciphertext that no key at hand opens.'),
  padding: purpose('Padding', 'padding', 'Zeros that only take up room.'),
  header: purpose('Headers', 'control', 'Types, lengths, addresses and the ciphers’ tags.'),
};
