// The sentences of a verdict.

import type { Secret, Trace } from '@handshake-lab/engine';
import { catalogue, type SectionSettings } from '@handshake-lab/scenario';
import { notesOn } from './evidence.ts';
import { attackerSetting } from './moves.ts';
import { type Overheard, SERVER } from './recording.ts';
import type { Verdict } from './verdict.ts';

type Story = Pick<Verdict, 'headline' | 'detail'>;

const count = (number: number, one: string, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

function tellOfSecrets(holds: string | undefined, { length }: Secret[]): string {
  if (holds === 'classical-keys') return `It was handed ${count(length, 'elliptic-curve private key')}.`;
  if (holds !== 'long-term-keys') return 'It holds no key.';
  return length > 0 ? 'It holds the long-term keys of both hosts.' : 'Neither host stores a key that decrypts.';
}

export function tellOfRecording(overheard: Overheard[], holds: string | undefined, secrets: Secret[]): Story {
  if (overheard.length === 0)
    return { headline: 'There was nothing to read.', detail: 'The device and the server exchanged no data.' };
  const messages = overheard.filter(({ name }) => name !== 'Password');
  const read = messages.filter(({ state }) => state !== 'shut' && state !== 'guessed');
  const has = (state: Overheard['state']) => overheard.some((item) => item.state === state);
  const share = `${read.length} of ${count(messages.length, 'message')}`;
  const held = tellOfSecrets(holds, secrets);
  if (has('opened')) return { headline: `The attacker opened ${share}.`, detail: held };
  if (has('keystream')) {
    const detail = 'It guessed one, and used its keystream again.';
    return { headline: `The attacker read ${share} without a key.`, detail };
  }
  if (!has('clear')) return { headline: 'The recording stays shut.', detail: held };
  const password = messages.length < overheard.length ? 'the password and ' : '';
  return { headline: `The attacker read ${password}${share}.`, detail: 'It needed no key.' };
}

interface Facts extends Pick<Verdict, 'succeeded' | 'serverDeceived' | 'connection' | 'accepted' | 'change'> {
  trace: Trace;
  attack: string;
  settings: SectionSettings[];
  /** Why it may have found nothing to do. */
  hint: string | undefined;
}

const outcomeLabel = (id: unknown) => catalogue.outcomes.find((outcome) => outcome.id === id)?.label ?? id;

function tellOfEnding({ trace, connection }: Facts): string {
  return trace.connections[connection]?.outcome === 'ok' ? 'The connection completed.' : 'The connection failed.';
}

function tellOfChange(facts: Facts): Story {
  const { trace, accepted, change, attack } = facts;
  const deceived = accepted.find(({ source }) => source === 'changed');
  const deed = attack === 'forge' ? 'rewritten' : 'altered';
  const headline = !deceived
    ? 'No changed data was accepted.'
    : deceived.host === SERVER
      ? `The ${serverName(trace)} accepted the ${attack === 'forge' ? 'forged' : 'changed'} request.`
      : 'The device accepted the changed response.';
  return { headline, detail: `Packet ${change?.packet} was ${deed}. ${tellOfEnding(facts)}` };
}

const serverName = ({ hosts }: Trace) => hosts[SERVER]?.name.toLowerCase();

const STORIES: Record<string, (facts: Facts) => Story> = {
  alter: tellOfChange,
  forge: tellOfChange,
  drop({ trace, connection, succeeded }) {
    const taken = trace.packets.filter((packet) => packet.connection === connection && packet.loss === 'attacker');
    return {
      headline: succeeded ? 'The exchange was cut off.' : 'The exchange survived.',
      detail: `The attacker took ${count(taken.length, 'packet')}. ${succeeded ? 'No cryptography prevents that.' : 'The device sent the request again.'}`,
    };
  },
  replay({ trace, connection, succeeded, accepted }) {
    const copies = count(notesOn(trace, 'copied', connection).length, 'packet');
    const refusal = notesOn(trace, 'refused', connection).find(({ host }) => host === SERVER);
    const took = accepted.some(({ source }) => source === 'attacker');
    const headline = succeeded
      ? `The ${serverName(trace)} acted on the request twice.`
      : took
        ? `The ${serverName(trace)} took the copy in place of the original, and acted once.`
        : `The ${serverName(trace)} did not act on the copy.`;
    const answer = refusal && !took ? ` It was refused with “${outcomeLabel(refusal.data.outcome)}”.` : '';
    return { headline, detail: `The attacker copied ${copies}.${answer}` };
  },
  middle(facts) {
    const { trace, succeeded, serverDeceived } = facts;
    const server = serverName(trace);
    const other = serverDeceived
      ? `${succeeded ? 'The' : 'But the'} ${server} took the attacker for a device.`
      : `The ${server} took no request from the attacker.`;
    return succeeded
      ? { headline: `The device took the attacker for the ${server}.`, detail: other }
      : { headline: 'The device gave the attacker nothing.', detail: `${tellOfEnding(facts)} ${other}` };
  },
  sybil({ trace, connection, settings, succeeded }) {
    const identities = count(Number(attackerSetting(settings, 'identities')), 'identity', 'identities');
    const withheld = count(notesOn(trace, 'withheld', connection).length, 'time');
    return {
      headline: succeeded ? 'The attacker hid the server’s key.' : 'The attacker did not hide the server’s key.',
      detail: `It joined with ${identities}, and withheld the record ${withheld}.`,
    };
  },
};

export function tellOfInterference(facts: Facts): Story {
  const idle = {
    headline: 'The attack could not be carried out.',
    detail: facts.hint ?? `No packet held enough of a request. ${tellOfEnding(facts)}`,
  };
  return facts.succeeded === null ? idle : (STORIES[facts.attack]?.(facts) ?? idle);
}
