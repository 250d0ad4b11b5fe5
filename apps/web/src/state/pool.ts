import { createBrowserPool } from '@handshake-lab/engine/browser';
import { type Problem, ScenarioError } from '@handshake-lab/scenario';

export const pool = createBrowserPool();

/** Why the engine gave no result: settings that only it can judge, or a fault of its own. */
export interface Refusal {
  problems: Problem[];
  fault: string | null;
}

export const NO_REFUSAL: Refusal = { problems: [], fault: null };

export function toRefusal(error: unknown): Refusal {
  if (error instanceof ScenarioError) return { problems: error.problems, fault: null };
  return { problems: [], fault: error instanceof Error ? error.message : String(error) };
}

export const wasAborted = (error: unknown) => error instanceof Error && error.name === 'AbortError';
