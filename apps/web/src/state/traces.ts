import { createBrowserPool } from '@handshake-lab/engine/browser';
import { requireScenario, settingsOf } from '@handshake-lab/scenario';
import { useEffect, useMemo, useState } from 'react';
import { toRefusal } from './pool.ts';
import type { Run } from './run.ts';

/** A run of a scenario that has no sweep. */
export interface Wish {
  text: string;
  repeat: number;
}

export type Traced = { run: Run; problem?: undefined } | { run?: undefined; problem: string };

/** A pool traces one run at a time, and the workspace's run must not wait for these. */
const pool = createBrowserPool(1);
const MOST_KEPT = 24;
const kept = new Map<string, Traced>();

async function trace({ text, repeat }: Wish, signal: AbortSignal): Promise<Traced> {
  try {
    const scenario = requireScenario(text);
    const { run: result, trace } = await pool.trace(scenario, { repeat, signal });
    return { run: { scenario, settings: settingsOf(scenario), result, trace } };
  } catch (error) {
    const {
      problems: [first],
      fault,
    } = toRefusal(error);
    return { problem: first ? `${first.path && `${first.path}: `}${first.message}` : (fault ?? '') };
  }
}

let turn: Promise<unknown> = Promise.resolve();

/** A new trace would cancel the one under way, which another part of the page may be waiting for. */
function traceInTurn(wish: Wish, signal: AbortSignal): Promise<Traced> {
  const traced = turn.then(() => (signal.aborted ? { problem: '' } : trace(wish, signal)));
  turn = traced;
  return traced;
}

/** Traces runs other than the workspace's, one after another; `null` until all of them are there. */
export function useTraces(wishes: Wish[]): Traced[] | null {
  const request = JSON.stringify(wishes);
  const keys = useMemo(() => (JSON.parse(request) as Wish[]).map((wish) => JSON.stringify(wish)), [request]);
  const [finished, setFinished] = useState<{ keys: string[]; all: Traced[] } | null>(null);
  const ready = useMemo(() => {
    const all = keys.map((key) => kept.get(key));
    return all.every((traced) => traced !== undefined) ? all : null;
  }, [keys]);

  useEffect(() => {
    const controller = new AbortController();
    void (async () => {
      const all: Traced[] = [];
      for (const key of keys) {
        const traced = kept.get(key) ?? (await traceInTurn(JSON.parse(key), controller.signal));
        if (controller.signal.aborted) return;
        all.push(traced);
        kept.delete(key);
        if (traced.run) kept.set(key, traced);
        for (const oldest of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(oldest);
      }
      setFinished({ keys, all });
    })();
    return () => controller.abort();
  }, [keys]);

  return ready ?? (finished?.keys === keys ? finished.all : null);
}
