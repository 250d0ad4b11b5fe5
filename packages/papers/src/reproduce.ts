import { EngineFault, type Pool } from '@handshake-lab/engine';
import { cellFormat, type Dialect, type ResultRecord, recordsOf, Selection } from '@handshake-lab/results';
import { requireScenario } from '@handshake-lab/scenario';
import type { Comparison, Paper, Quantity } from './paper.ts';

export interface ReproduceOptions {
  pool: Pool;
  /** Gives the text of a file under `scenarios`, such as `papers/qupkiot/week.yaml`. */
  load(path: string): Promise<string>;
  signal?: AbortSignal;
  /** From 0 to 1. */
  onProgress?: (fraction: number) => void;
}

export function scenarioPath(paper: Paper, name: string): string {
  return `papers/${paper.id}/${name}.yaml`;
}

export async function reproduce(
  paper: Paper,
  { pool, load, signal, onProgress }: ReproduceOptions,
): Promise<Comparison> {
  const results = new Map<string, Selection>();
  for (const [index, name] of paper.scenarios.entries()) {
    const path = scenarioPath(paper, name);
    const scenario = requireScenario(await load(path), [], path);
    const records: ResultRecord[] = [];
    const report = (fraction: number) => onProgress?.((index + fraction) / paper.scenarios.length);
    for await (const run of pool.sweep(scenario, { signal, onProgress: report })) {
      if (run.fault) throw new EngineFault(run.fault, scenario, run.point.index, run.repeat);
      for (const record of recordsOf(scenario, run)) records.push(record);
    }
    results.set(name, new Selection(records));
  }
  return paper.compare((name) => {
    const selection = results.get(name);
    if (!selection) throw new Error(`${paper.id} does not list the scenario "${name}".`);
    return selection;
  });
}

/** How far the simulated figure is above the published one, as a share of it; `null` without both. */
export function relativeError({ published, simulated }: Quantity): number | null {
  return published && simulated !== null && Number.isFinite(simulated) ? simulated / published - 1 : null;
}

export function comparisonCsv(comparisons: [Paper, Comparison][], dialect: Dialect = 'standard'): string {
  const { mark, line } = cellFormat(dialect);
  const lines = comparisons.flatMap(([{ id }, { quantities }]) =>
    quantities.map(({ quantity, unit, published, simulated, kind }) =>
      line([id, quantity, unit, published, simulated, kind]),
    ),
  );
  return mark + line(['paper', 'quantity', 'unit', 'published', 'simulated', 'kind']) + lines.join('');
}
