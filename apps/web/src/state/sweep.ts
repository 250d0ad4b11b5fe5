import type { RunResult } from '@handshake-lab/engine';
import { type PointSummary, Summariser } from '@handshake-lab/results';
import type { Scenario } from '@handshake-lab/scenario';
import { create } from 'zustand';
import { NO_REFUSAL, pool, type Refusal, toRefusal, wasAborted } from './pool.ts';

export interface SweepResults {
  scenario: Scenario;
  runs: RunResult[];
  /** Of the points that are complete. */
  summaries: PointSummary[];
}

interface SweepState {
  /** The scenario that the status is about. The results are an earlier one's until this one has some. */
  scenario: Scenario | null;
  status: 'idle' | 'running' | 'done' | 'cancelled' | 'refused';
  progress: number;
  results: SweepResults | null;
  refusal: Refusal;
}

export const useSweep = create<SweepState>(() => ({
  scenario: null,
  status: 'idle',
  progress: 0,
  results: null,
  refusal: NO_REFUSAL,
}));

const REDRAW_EVERY_MS = 200;

let current: { scenario: Scenario; controller: AbortController; finished: Promise<SweepResults | null> } | null = null;

/** Runs every run of the scenario, unless that is done or under way. `null` if it was cancelled or refused. */
export function runSweep(scenario: Scenario): Promise<SweepResults | null> {
  if (current?.scenario !== scenario) {
    cancelSweep();
    const controller = new AbortController();
    current = { scenario, controller, finished: collect(scenario, controller.signal) };
  }
  return current.finished;
}

export function cancelSweep(): void {
  current?.controller.abort();
  current = null;
  if (useSweep.getState().status === 'running') useSweep.setState({ status: 'cancelled' });
}

async function collect(scenario: Scenario, signal: AbortSignal): Promise<SweepResults | null> {
  useSweep.setState({ scenario, status: 'running', progress: 0, refusal: NO_REFUSAL });
  const summariser = new Summariser(scenario);
  const runs: RunResult[] = [];
  const summaries: PointSummary[] = [];
  let progress = 0;
  let shown = 0;
  const redraw = setInterval(() => {
    if (signal.aborted) return;
    if (summaries.length > shown) useSweep.setState({ results: { scenario, runs, summaries: [...summaries] } });
    shown = summaries.length;
    useSweep.setState({ progress });
  }, REDRAW_EVERY_MS);

  try {
    const onProgress = (fraction: number) => {
      progress = fraction;
    };
    for await (const run of pool.sweep(scenario, { signal, onProgress })) {
      runs.push(run);
      const summary = summariser.add(run);
      if (summary) summaries.push(summary);
    }
    signal.throwIfAborted();
    const results = { scenario, runs, summaries };
    useSweep.setState({ status: 'done', progress: 1, results });
    return results;
  } catch (error) {
    if (signal.aborted || wasAborted(error)) return null;
    current = null;
    useSweep.setState({ status: 'refused', refusal: toRefusal(error) });
    return null;
  } finally {
    clearInterval(redraw);
  }
}
