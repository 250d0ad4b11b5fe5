// What a pool and its workers say to each other.

import type { Trace } from './trace.ts';

/** What the engine says about one setting. */
export interface Remark {
  path: string;
  message: string;
}

export interface Task {
  /** The sweep point, as JSON. */
  point: string;
  repeat: number;
  traced: boolean;
}

export interface Output {
  rows: Float64Array;
  warnings: Remark[];
  trace?: Trace;
}

/** The runs that one step finished, and how far the next one has come. */
export interface Step {
  outputs: Output[];
  progress: number;
}

export interface Runner {
  load(module: WebAssembly.Module): void;
  /** The first of these points that the engine refuses. */
  check(points: string[]): { index: number; remark: Remark } | null;
  /** Works for a moment. New tasks replace whatever was under way, so cancelling needs no message. */
  step(tasks?: Task[]): Step;
}
