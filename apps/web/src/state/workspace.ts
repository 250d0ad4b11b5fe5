import { countPoints, type Reading, readScenario, type Scenario, setSetting } from '@handshake-lab/scenario';
import { create } from 'zustand';
import { introductionOf, OPENING_EXAMPLE, shippedScenario } from './examples.ts';
import { select } from './selection.ts';

/** What the user is working on. The text is the one truth: the form only edits it. */
interface Workspace {
  text: string;
  reading: Reading;
  /** The latest text that had no problems. */
  scenario: Scenario;
  /** What the scenario says about itself, until an edit may have made it untrue. */
  introduction: string;
  /** Which of the scenario's runs is shown. */
  point: number;
  repeat: number;
  /** The id of the page that is shown. */
  page: string;
  /** Something that went wrong outside the scenario, such as a file that could not be read. */
  notice: string | null;
}

export const useWorkspace = create<Workspace>(() => {
  const text = shippedScenario(OPENING_EXAMPLE);
  const reading = readScenario(text);
  const introduction = introductionOf(text);
  return { text, reading, scenario: reading.scenario, introduction, point: 0, repeat: 0, page: 'run', notice: null };
});

function afterReading(text: string): Partial<Workspace> {
  const reading = readScenario(text);
  if (reading.problems.length > 0) return { text, reading };
  const { scenario } = reading;
  const { point, repeat } = useWorkspace.getState();
  return {
    text,
    reading,
    scenario,
    introduction: '',
    point: point < countPoints(scenario) ? point : 0,
    repeat: repeat < scenario.repeat ? repeat : 0,
  };
}

export function setText(text: string): void {
  if (text !== useWorkspace.getState().text) useWorkspace.setState(afterReading(text));
}

/** Sets a dotted path to a value as it would be typed; `null` returns it to its default. */
export function edit(path: string, value: string | null): void {
  setText(setSetting(useWorkspace.getState().text, path, value));
}

/** Replaces the work with another scenario, on the page that suits it. */
export function openScenario(text: string): void {
  // The editor counts a line's end as one character, and problems are marked by their offsets.
  const next = afterReading(text.replace(/\r\n?/g, '\n'));
  select(null);
  useWorkspace.setState({
    ...next,
    introduction: next.scenario ? introductionOf(text) : '',
    point: 0,
    repeat: 0,
    page: next.scenario?.sweep.length ? 'sweep' : 'run',
    notice: null,
  });
}

export function openRun(point: number, repeat: number): void {
  select(null);
  useWorkspace.setState({ point, repeat, page: 'run' });
}

export function showPage(page: string): void {
  useWorkspace.setState({ page });
}

export function notify(notice: Error | string | null): void {
  useWorkspace.setState({ notice: notice instanceof Error ? notice.message : notice });
}
