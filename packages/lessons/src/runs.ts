import {
  flowText,
  type Node,
  quote,
  readScenario,
  setSetting,
  singleRunText,
  sweepPoint,
} from '@handshake-lab/scenario';
import type { LessonRun } from './lesson.ts';
import { mapOf, refuse, textOf } from './nodes.ts';

const MOST_RUNS = 24;

/** Gives the text of a file under `scenarios`, and throws if there is none. */
export type Load = (path: string) => string;

function baseText(from: Node, earlier: Map<string, LessonRun>, load: Load): string {
  const name = textOf(from);
  try {
    return earlier.get(name)?.text ?? load(name);
  } catch {
    return refuse(
      from,
      `${quote(name)} is neither an earlier run nor a shipped scenario, such as "examples/mqtt.yaml".`,
    );
  }
}

function readRun(node: Node, earlier: Map<string, LessonRun>, load: Load): LessonRun {
  const { label, from, set, connection } = mapOf(node, 'A run', ['label'], ['from', 'set', 'connection']);
  if (set && set.type !== 'map') refuse(set, '"set" is a map of settings, such as "{ link: satellite }".');
  // One entry a line, so that a problem's line says which entry has it.
  const entries = set?.entries ?? [];
  const settings = entries.map(({ key, value }) => `${JSON.stringify(key)}: ${flowText(value)}`).join('\n');
  const { scenario, problems } = readScenario(from ? baseText(from, earlier, load) : '', [
    { source: 'set', text: settings },
  ]);
  const [problem] = problems;
  if (problem) {
    const entry = problem.place.source ? entries[problem.place.line - 1] : undefined;
    refuse(entry ?? node, `${problem.path && `${problem.path}: `}${problem.message}`);
  }
  const open = scenario.sweep.find(({ cases }) => cases.length > 1);
  if (open) refuse(set ?? node, `The scenario sweeps ${quote(open.name)}. Choose one of its values under "set".`);

  const connections = Number(sweepPoint(scenario, 0).values['traffic.connections'] ?? 1);
  const index = connection ? Number(textOf(connection)) : 0;
  if (connection && !(Number.isInteger(index) && index >= 0 && index < connections))
    refuse(connection, `Connections count from 0, and traffic.connections is ${connections}.`);
  // The comments of the scenario that it began as may no longer be true.
  const text = singleRunText(scenario, 0).replace(/^(?:#.*\n|\n)+/, '');
  return {
    line: node.place.line,
    label: textOf(label),
    text: setSetting(setSetting(text, 'repeat', null), 'name', textOf(label)),
    connection: index,
  };
}

export function readRuns(node: Node, load: Load): Map<string, LessonRun> {
  if (node.type !== 'map' || node.entries.length === 0 || node.entries.length > MOST_RUNS)
    refuse(node, `"runs" is a map of 1 to ${MOST_RUNS} runs, each under its name.`);
  const runs = new Map<string, LessonRun>();
  for (const entry of node.entries) {
    if (!/^[a-z]\w*$/i.test(entry.key))
      refuse(entry, 'A run’s name is a letter followed by letters, digits and underscores.');
    runs.set(entry.key, readRun(entry.value, runs, load));
  }
  return runs;
}
