// The security properties of each protocol, from its settings.

import type { SectionSettings, Value } from '@handshake-lab/scenario';
import type { Assessment, PropertyId } from './properties.ts';

type Assessments = Record<PropertyId, Assessment>;

interface Options {
  value(key: string): Value | undefined;
  /** The name of a choice as the form shows it. */
  label(key: string): string;
}

const yes = (reason: string): Assessment => ({ holds: true, reason });
const no = (reason: string): Assessment => ({ holds: false, reason });

/** Whether a key exchange or signature has no part beyond elliptic curves and RSA. */
const isClassical = (id: Value | undefined) => /^(x25519|p256|ecdsa-p256|ed25519|rsa-\d+)$/.test(String(id));

const ENCRYPTED = yes('The data is encrypted under a key that never crosses the link.');
const EPHEMERAL = yes('The keys come from ephemeral shares, which both sides forget.');
const TAGGED = yes('Every record or packet ends in a tag that only a holder of the key can make.');
const FRESH = yes('The server’s fresh random value gives every connection other keys.');
const broken = (what: string) => no(`A quantum computer finds the ${what} keys, and the session keys follow.`);
const forgeable = (what: string) => no(`A quantum computer finds the server’s ${what} key from the public one.`);

function certificates(signature: string, mutual: boolean) {
  return {
    'server-authentication': yes(`It signs the handshake with the ${signature} key of its certificate.`),
    'device-authentication': mutual
      ? yes('It signs the handshake with the key of a certificate of its own.')
      : no('The server asks for no certificate, and admits anyone.'),
  };
}

function tls13({ value, label }: Options, requestGoesEarly: boolean): Assessments {
  const [exchange, signature] = [label('keyExchange'), label('signature')];
  const early = value('resumption') === '0-rtt' && value('earlyData') !== 'refused' && value('tickets') !== 0;
  return {
    ...certificates(signature, value('mutual') === true),
    secrecy: ENCRYPTED,
    'forward-secrecy': EPHEMERAL,
    integrity: TAGGED,
    replay:
      early && requestGoesEarly
        ? no('A copy of 0-RTT data that arrives first is accepted, and the device then sends it again.')
        : FRESH,
    'quantum-secrecy': isClassical(value('keyExchange'))
      ? broken(exchange)
      : yes(`The keys need the secret of ${exchange}, which no known quantum algorithm finds.`),
    'quantum-authentication': isClassical(value('signature'))
      ? forgeable(signature)
      : yes(`No known quantum algorithm forges ${signature}.`),
  };
}

function tls12(suite: Value | undefined, curve: string, mutual: boolean, resumption: Value | undefined): Assessments {
  const common = {
    secrecy: ENCRYPTED,
    'forward-secrecy':
      resumption === 'none'
        ? EPHEMERAL
        : no('Each ticket holds the master secret, sealed only by the server’s long-lived ticket key.'),
    integrity: TAGGED,
    replay: FRESH,
  };
  if (suite === 'ecdhe-psk') {
    return {
      ...common,
      'server-authentication': yes('Its Finished shows that it holds the pre-shared key, as every device does.'),
      'device-authentication': yes('Its Finished shows that it holds the pre-shared key, which all devices share.'),
      'quantum-secrecy': yes('The keys also need the 256-bit pre-shared key, for as long as that is not stolen.'),
      'quantum-authentication': yes('A pre-shared key has no public half to break.'),
    };
  }
  const signature = suite === 'ecdhe-rsa' ? 'RSA-2048' : 'ECDSA P-256';
  return {
    ...common,
    ...certificates(signature, mutual),
    'quantum-secrecy': broken(curve),
    'quantum-authentication': forgeable(signature),
  };
}

const IN_THE_CLEAR: Assessments = {
  'server-authentication': no('The broker proves nothing.'),
  'device-authentication': no('It gives a password, which anyone on the path reads and can use.'),
  secrecy: no('The password and the messages go in the clear.'),
  'forward-secrecy': no('Nothing is secret to begin with.'),
  integrity: no('Only TCP’s checksum covers the data, and anyone can mend that.'),
  replay: no('Nothing in a connection is fresh, so a recording works again.'),
  'quantum-secrecy': no('It takes no quantum computer to read it.'),
  'quantum-authentication': no('It takes no quantum computer to pass for the broker.'),
};

function mqtt(options: Options): Assessments {
  const { value, label } = options;
  if (value('security') === 'none') return IN_THE_CLEAR;
  // Only the CONNECT is early data.
  if (value('security') === 'tls13') return tls13(options, false);
  return tls12(value('security'), label('curve'), value('mutual') === true, value('resumption'));
}

function qupkiot({ value }: Options): Assessments {
  const proof = yes('Its echo of the nonce needs the private key of its signed record in the DHT.');
  const common = {
    'server-authentication': proof,
    'device-authentication': proof,
    replay: yes('Each side picks a fresh nonce, and a ticket is good for one hello.'),
    'quantum-secrecy': broken('P-256'),
    'quantum-authentication': forgeable('P-256'),
  };
  if (value('variant') === 'hardened')
    return { ...common, secrecy: ENCRYPTED, 'forward-secrecy': EPHEMERAL, integrity: TAGGED };
  return {
    ...common,
    secrecy: no('Every packet uses the same keystream, so one known message gives the others away.'),
    'forward-secrecy': no('The session key depends on the two long-term keys alone.'),
    integrity: no('Salsa20 has no tag: a flipped bit flips the same bit of the data.'),
  };
}

function ecqv({ value, label }: Options): Assessments {
  const proof = yes('Its authentication field needs the private key of its certificate.');
  const level = String(value('securityLevel'));
  return {
    'server-authentication': proof,
    'device-authentication': proof,
    secrecy: level.startsWith('enc') ? ENCRYPTED : no(`${label('securityLevel')} does not encrypt.`),
    'forward-secrecy': no('The link key depends on the two long-term keys and public nonces alone.'),
    integrity: level.includes('mic')
      ? yes('Every data frame ends in an integrity code under the link key.')
      : no('ENC has no integrity code: a flipped bit flips the same bit of the data.'),
    replay: yes('Fresh nonces give each connection its key, and a frame with an old counter is discarded.'),
    'quantum-secrecy': broken(label('curve')),
    'quantum-authentication': forgeable(label('curve')),
  };
}

const PROTOCOLS: Record<string, (options: Options) => Assessments> = {
  tls13: (options) => tls13(options, true),
  quic: (options) => tls13(options, true),
  tls12: ({ value, label }) => tls12(value('suite'), label('curve'), value('mutual') === true, value('resumption')),
  'iot-pki': ({ value }) => tls12('ecdhe-rsa', 'P-256', true, value('resumption')),
  mqtt,
  qupkiot,
  'ecqv-kmp': ecqv,
};

export function assessProtocol({ variant, settings }: SectionSettings): Assessments | undefined {
  const find = (key: string) => settings.find(({ field }) => field.key === key);
  const label = (key: string) => {
    const setting = find(key);
    const choices = setting?.field.kind === 'choice' ? setting.field.choices : [];
    return choices.find(({ id }) => id === setting?.value)?.label ?? '';
  };
  return PROTOCOLS[variant?.id ?? '']?.({ value: (key) => find(key)?.value, label });
}
