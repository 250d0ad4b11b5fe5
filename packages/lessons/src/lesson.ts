import type { RunResult, Trace } from '@handshake-lab/engine';
import type { Scenario, SectionSettings } from '@handshake-lab/scenario';

export interface Lesson {
  title: string;
  summary: string;
  /** The id of the paper that it is about, if any. */
  paper: string | null;
  runs: Map<string, LessonRun>;
  steps: Step[];
  /** What to remember, for the last screen. */
  takeaways: string[];
}

export interface LessonRun {
  line: number;
  label: string;
  /** A whole scenario, without a sweep. */
  text: string;
  /** Which of each device's connections is meant. */
  connection: number;
}

export interface Step {
  title: string;
  say: Prose;
  /** What is on the stage while the question is open. */
  before: Display;
  question: Question | null;
  show: Display;
  /** The names of all the runs that it needs. */
  runs: string[];
}

export interface Question {
  /** Where its answer stands in the file. */
  line: number;
  ask: Prose;
  answer: Expression;
  choices: Choice[];
  reveal: Prose;
}

/** The first choice that fits the answer is the right one. One without a condition fits any. */
export interface Choice {
  text: string;
  below?: number;
  is?: number | string;
  /** Whether the author expects it to be right. */
  marked: boolean;
}

export const START = 'start';

export const TABLES = ['time', 'sizes', 'security', 'totals'] as const;

export type Display =
  | {
      kind: 'run';
      line: number;
      run: string;
      view: string;
      /** The message at whose arrival the picture ends; `start` is before the first packet. */
      until: string | null;
      /** The message or field whose details are open, such as `ClientHello/key_share`. */
      open: string | null;
    }
  | { kind: 'comparison'; runs: string[]; table: (typeof TABLES)[number] };

export type RunDisplay = Extract<Display, { kind: 'run' }>;

export type Prose = (string | Expression)[];

export interface Traced {
  scenario: Scenario;
  settings: SectionSettings[];
  result: RunResult;
  trace: Trace;
}

/** One connection of each device of a traced run. */
export interface Subject extends Traced {
  connection: number;
}

export type Subjects = (run: string) => Subject;

export interface Expression {
  /** A result column's unit, or `text`. */
  unit: string;
  runs: string[];
  evaluate(subjects: Subjects): number | string;
}

/** Something wrong in a lesson. */
export class LessonError extends Error {
  override readonly name = 'LessonError';
}

/** Puts where it happened in front of what went wrong. */
export function located<T>(line: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof LessonError) || error.message.startsWith('Line ')) throw error;
    throw new LessonError(`Line ${line}: ${error.message}`);
  }
}
