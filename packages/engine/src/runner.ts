// The worker's side: drives the WASM module in short steps.

import { initSync, Plan, type Run, take_panic } from '../generated/engine.js';
import type { Output, Remark, Runner, Step, Task } from './job.ts';
import type { Trace } from './trace.ts';

const STEP_MILLISECONDS = 40;
const EVENTS_BETWEEN_CLOCK_READINGS = 256;

let tasks: Task[] = [];
let next = 0;
let planned: { point: string; plan: Plan } | null = null;
let run: Run | null = null;

function planFor(point: string): Plan {
  if (planned?.point === point) return planned.plan;
  const plan = new Plan(point);
  planned?.plan.free();
  planned = { point, plan };
  return plan;
}

function collect(finished: Run, traced: boolean): Output {
  const output = { rows: finished.rows(), warnings: JSON.parse(finished.warnings()) as Remark[] };
  if (!traced) return output;
  return {
    ...output,
    trace: { ...(JSON.parse(finished.trace()) as Omit<Trace, 'bytes'>), bytes: finished.trace_bytes() },
  };
}

function step(replacement?: Task[]): Step {
  if (replacement) {
    run?.free();
    [tasks, next, run] = [replacement, 0, null];
  }
  const outputs: Output[] = [];
  const deadline = performance.now() + STEP_MILLISECONDS;
  for (let task = tasks[next]; task && performance.now() < deadline; task = tasks[next]) {
    run ??= planFor(task.point).start(task.repeat, task.traced);
    if (!run.advance(EVENTS_BETWEEN_CLOCK_READINGS)) continue;
    outputs.push(collect(run, task.traced));
    run.free();
    run = null;
    next++;
  }
  return { outputs, progress: run?.progress() ?? 0 };
}

function check(points: string[]): ReturnType<Runner['check']> {
  for (const [index, point] of points.entries()) {
    try {
      new Plan(point).free();
    } catch (error) {
      if (typeof error !== 'string') throw error;
      return { index, remark: JSON.parse(error) as Remark };
    }
  }
  return null;
}

/** A trap says only "unreachable"; the panic behind it says why. */
function explained<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Error(take_panic() ?? String(error));
  }
}

export const runner: Runner = {
  load: (module) => void initSync({ module }),
  check: (points) => explained(() => check(points)),
  step: (replacement) => explained(() => step(replacement)),
};
