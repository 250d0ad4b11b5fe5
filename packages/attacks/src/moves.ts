// What an attacker can do, as settings of a scenario.

import { type SectionSettings, setSetting, type Term } from '@handshake-lab/scenario';
import type { PropertyId } from './properties.ts';

export interface Move extends Term {
  group: 'Record, and open later' | 'Interfere' | 'Impersonate';
  /** Keys of the section `attacker`. */
  settings: { attack: string; holds?: string; timing?: string };
  /** The property that it puts to the test. */
  property?: PropertyId;
  /** The protocols that it cannot be tried on. */
  misses?(protocol: string): boolean;
}

export const MOVES = [
  {
    id: 'listen',
    label: 'Listen',
    help: 'Record every packet, and read what needs no key.',
    group: 'Record, and open later',
    settings: { attack: 'listen', holds: 'nothing' },
    property: 'secrecy',
  },
  {
    id: 'steal',
    label: 'Steal the keys later',
    help: 'Record now, and later take the long-term keys that both hosts store.',
    group: 'Record, and open later',
    settings: { attack: 'listen', holds: 'long-term-keys' },
    property: 'forward-secrecy',
  },
  {
    id: 'quantum',
    label: 'Wait for a quantum computer',
    help: 'Record now, and later be handed every elliptic-curve private key.',
    group: 'Record, and open later',
    settings: { attack: 'listen', holds: 'classical-keys' },
    property: 'quantum-secrecy',
  },
  {
    id: 'drop',
    label: 'Drop the request',
    help: 'Take the request off the link, and all that the device sends after it.',
    group: 'Interfere',
    settings: { attack: 'drop' },
  },
  {
    id: 'alter',
    label: 'Flip a bit',
    help: 'Flip one bit of the request, and mend the checksums.',
    group: 'Interfere',
    settings: { attack: 'alter' },
    property: 'integrity',
  },
  {
    id: 'forge',
    label: 'Forge a command',
    help: 'Guess the end of the request, and turn it into words of your own without any key.',
    group: 'Interfere',
    settings: { attack: 'forge' },
    property: 'integrity',
  },
  {
    id: 'replay',
    label: 'Replay afterwards',
    help: 'Send the server all that the device sent, once more.',
    group: 'Interfere',
    settings: { attack: 'replay', timing: 'afterwards' },
    property: 'replay',
  },
  {
    id: 'overtake',
    label: 'Overtake with a copy',
    help: 'Hold the device’s first flight back, and send a copy ahead of it.',
    group: 'Interfere',
    settings: { attack: 'replay', timing: 'overtaking' },
    property: 'replay',
    misses: (protocol) => protocol === 'ecqv-kmp',
  },
  {
    id: 'sybil',
    label: 'Flood the DHT',
    help: 'Join under many identities beside the server’s record, and withhold it.',
    group: 'Interfere',
    settings: { attack: 'sybil' },
    misses: (protocol) => protocol !== 'qupkiot',
  },
  {
    id: 'middle',
    label: 'Stand in the middle',
    help: 'Answer the device as the server, and call the server as the device.',
    group: 'Impersonate',
    settings: { attack: 'middle', holds: 'nothing' },
    property: 'server-authentication',
  },
  {
    id: 'middle-stolen',
    label: 'Use stolen keys',
    help: 'Stand in the middle with the long-term keys of both hosts.',
    group: 'Impersonate',
    settings: { attack: 'middle', holds: 'long-term-keys' },
  },
  {
    id: 'middle-quantum',
    label: 'Use a quantum computer',
    help: 'Stand in the middle with every elliptic-curve and RSA private key.',
    group: 'Impersonate',
    settings: { attack: 'middle', holds: 'classical-keys' },
    property: 'quantum-authentication',
  },
] as const satisfies Move[];

export type MoveId = (typeof MOVES)[number]['id'];

export const sectionNamed = (settings: SectionSettings[], id: string) =>
  settings.find(({ section }) => section.id === id);

export function attackerSetting(settings: SectionSettings[], key: string) {
  const section = sectionNamed(settings, 'attacker');
  return key === 'attack' ? section?.variant?.id : section?.settings.find(({ field }) => field.key === key)?.value;
}

/** The move that these settings make, if they have an attacker. */
export function moveOf(settings: SectionSettings[]): Move | undefined {
  return MOVES.find((move) =>
    Object.entries(move.settings).every(([key, value]) => attackerSetting(settings, key) === value),
  );
}

export function movesAgainst(protocol: string): (Move & { id: MoveId })[] {
  return protocol === 'flights' ? [] : MOVES.filter((move: Move) => !move.misses?.(protocol));
}

/** A scenario's text with these settings in place of its attacker's. */
export function withAttacker(text: string, settings: Record<string, string>): string {
  return Object.entries(settings).reduce(
    (edited, [key, value]) => setSetting(edited, `attacker.${key}`, value),
    setSetting(setSetting(text, 'attacker.attack', 'none'), 'attacker.attack', null),
  );
}
