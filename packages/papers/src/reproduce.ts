import { EngineFault, type Pool } from '@handshake-lab/engine';
import { cellFormat, type Dialect, type ResultRecord, recordsOf, Selection } from '@handshake-lab/results';
import { requireScenario } from '@handshake-lab/scenario';
import type { Chart, Comparison, Paper, Quantity } from './paper.ts';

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

interface Experiment {
  name: string;
  pinned?: Record<string, string>;
}

async function runAll(
  paper: Paper,
  experiments: Experiment[],
  { pool, load, signal, onProgress }: ReproduceOptions,
): Promise<ResultRecord[][]> {
  const results: ResultRecord[][] = [];
  for (const [index, { name, pinned = {} }] of experiments.entries()) {
    const file = scenarioPath(paper, name);
    const overrides = Object.entries(pinned).map(([path, text]) => ({ source: '--set', path, text }));
    const scenario = requireScenario(await load(file), overrides, file);
    const records: ResultRecord[] = [];
    const report = (fraction: number) => onProgress?.((index + fraction) / experiments.length);
    for await (const run of pool.sweep(scenario, { signal, onProgress: report })) {
      if (run.fault) throw new EngineFault(run.fault, scenario, run.point.index, run.repeat);
      for (const record of recordsOf(scenario, run)) records.push(record);
    }
    results.push(records);
  }
  return results;
}

export async function reproduce(paper: Paper, options: ReproduceOptions): Promise<Comparison> {
  const results = await runAll(
    paper,
    paper.scenarios.map((name) => ({ name })),
    options,
  );
  return paper.compare((name) => {
    const records = results[paper.scenarios.indexOf(name)];
    if (!records) throw new Error(`${paper.id} does not list the scenario "${name}".`);
    return new Selection(records);
  });
}

/** Makes the runs that one chart needs, and no others. */
export async function chartRows(
  paper: Paper,
  { scenario, only = [{}] }: Chart,
  options: ReproduceOptions,
): Promise<Selection> {
  const experiments = scenario === null ? [] : only.map((pinned) => ({ name: scenario, pinned }));
  return new Selection((await runAll(paper, experiments, options)).flat());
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
