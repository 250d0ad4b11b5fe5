// Says how an attack went. The engine's referee and the opened recording decide; this only finds the words.

import type { RunResult, Trace } from '@handshake-lab/engine';
import { rowsOf } from '@handshake-lab/results';
import type { Scenario, SectionSettings } from '@handshake-lab/scenario';
import { type Accepted, acceptedIn, type Change, changeIn } from './evidence.ts';
import { attackerSetting, type Move, moveOf } from './moves.ts';
import { securityProperties } from './properties.ts';
import { type Overheard, openRecording, secretsHeld } from './recording.ts';
import { tellOfInterference, tellOfRecording } from './story.ts';

export interface AttackedRun {
  scenario: Scenario;
  settings: SectionSettings[];
  result: RunResult;
  trace: Trace;
}

export interface Verdict {
  move: Move;
  /** In any of the first device's connections; `null` if there was nothing to attack. */
  succeeded: boolean | null;
  /** Whether the server took a request from the attacker in the middle. */
  serverDeceived: boolean;
  /** The first connection in which it succeeded, or else was tried. */
  connection: number;
  headline: string;
  detail: string;
  /** Why, from the table of security properties; empty where that does not bear on this outcome. */
  reason: string;
  overheard: Overheard[];
  accepted: Accepted[];
  change: Change | null;
}

type Finding = Omit<Verdict, 'move' | 'reason'>;

const verdicts = new WeakMap<Trace, Verdict>();

/** `null` if the run has no attacker. */
export function judgeAttack(run: AttackedRun): Verdict | null {
  const move = moveOf(run.settings);
  if (!move) return null;
  let verdict = verdicts.get(run.trace);
  if (!verdict) {
    const finding = move.settings.attack === 'listen' ? judgeRecording(run, move) : judgeInterference(run, move);
    verdict = { ...finding, move, reason: reasonFor(run, move, finding) };
    verdicts.set(run.trace, verdict);
  }
  return verdict;
}

function judgeRecording({ trace }: AttackedRun, { settings: { holds } }: Move): Finding {
  const secrets = secretsHeld(trace, holds);
  const overheard = openRecording(trace, secrets);
  const read = overheard.find(({ state }) => state !== 'shut');
  return {
    ...tellOfRecording(overheard, holds, secrets),
    succeeded: overheard.length > 0 ? read !== undefined : null,
    serverDeceived: false,
    connection: read?.connection ?? 0,
    overheard,
    accepted: [],
    change: null,
  };
}

function judgeInterference({ trace, result, settings }: AttackedRun, move: Move): Finding {
  const tried = rowsOf(result).filter(({ values }) => !Number.isNaN(values.attack_succeeded ?? NaN));
  const row = tried.find(({ values }) => values.attack_succeeded === 1) ?? tried[0];
  // The first device's connections come first in the trace.
  const connection = row?.connection ?? 0;
  const facts = {
    succeeded: row ? row.values.attack_succeeded === 1 : null,
    serverDeceived: row?.values.server_deceived === 1,
    connection,
    accepted: acceptedIn(trace, connection),
    change: changeIn(trace, connection),
  };
  const hint = result.warnings.find(({ path }) => path.startsWith('attacker.'))?.message;
  const story = tellOfInterference({ ...facts, trace, attack: move.settings.attack, settings, hint });
  return { ...facts, ...story, overheard: [] };
}

function reasonFor({ scenario, settings, result }: AttackedRun, move: Move, { succeeded, overheard }: Finding): string {
  // A chosen packet may hold no data at all, and what needed no key owes nothing to the keys that were held.
  if (attackerSetting(settings, 'packet') && !succeeded) return '';
  const neededNoKey = succeeded && overheard.length > 0 && overheard.every(({ state }) => state !== 'opened');
  const id = neededNoKey ? 'secrecy' : move.property;
  const property = securityProperties(scenario, result.point.index)?.find((candidate) => candidate.id === id);
  return succeeded !== null && property?.holds === !succeeded ? property.reason : '';
}
