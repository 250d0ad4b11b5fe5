import { type Column, catalogue, type Scenario, type SweepPoint, singleRunText } from '@handshake-lab/scenario';
import type { Output, Remark } from './job.ts';

export interface RunResult {
  point: SweepPoint;
  repeat: number;
  /** The numeric columns that its protocol and its attacker fill. */
  columns: Column[];
  /** Row after row: client, connection, index into the catalogue's outcomes, then `columns`. NaN is an empty cell. */
  rows: Float64Array;
  warnings: Remark[];
  /** Why the engine broke down in this run, which then has no rows. */
  fault: string | null;
}

function columnsAt({ variants: chosen }: SweepPoint): Column[] {
  const own = catalogue.sections.map(({ id, variants }) => variants.find((variant) => variant.id === chosen[id]));
  return catalogue.columns.concat(...own.map((variant) => variant?.columns ?? []));
}

export function runResult(point: SweepPoint, repeat: number, output: Output | Error): RunResult {
  const columns = columnsAt(point);
  if (output instanceof Error)
    return { point, repeat, columns, rows: new Float64Array(), warnings: [], fault: output.message };
  return { point, repeat, columns, rows: output.rows, warnings: output.warnings, fault: null };
}

/** A fault of the program, with the scenario that shows it. */
export class EngineFault extends Error {
  override readonly name = 'EngineFault';
  readonly scenarioText: string;

  constructor(cause: string, scenario: Scenario, point: number, repeat: number) {
    super(`The engine broke down in repeat ${repeat}: ${cause}`);
    this.scenarioText = singleRunText(scenario, point);
  }
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
