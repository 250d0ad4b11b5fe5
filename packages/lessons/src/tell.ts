import { formatMeasure } from '@handshake-lab/scenario';
import { type Choice, LessonError, type Prose, type Question, type Step, type Subjects } from './lesson.ts';

/** Prose with what the runs gave. A figure is a piece of its own, so that a page can set it off. */
export type Told = { text: string; style: 'plain' | 'strong' | 'code' | 'figure' }[];

export interface ToldStep {
  say: Told;
  question: {
    ask: Told;
    choices: Choice[];
    reveal: Told /** The choice that the runs bear out. */;
    right: number;
  } | null;
}

function format(value: number | string, unit: string): string {
  if (typeof value === 'string') return value;
  // Single bytes are what people compare.
  if (unit === 'B' && Math.abs(value) < 1e5) return `${Math.round(value).toLocaleString('en-GB')} B`;
  return formatMeasure(value, unit);
}

/** Text with `**stress**` and names in backticks. */
export function styled(text: string): Told {
  return text.split(/(\*\*[^*]+\*\*|`[^`]+`)/).map((piece, index): Told[number] => {
    if (index % 2 === 0) return { text: piece, style: 'plain' };
    return piece.startsWith('`')
      ? { text: piece.slice(1, -1), style: 'code' }
      : { text: piece.slice(2, -2), style: 'strong' };
  });
}

function tell(prose: Prose, subjects: Subjects): Told {
  return prose.flatMap((piece): Told => {
    if (typeof piece === 'string') return styled(piece);
    return [{ text: format(piece.evaluate(subjects), piece.unit), style: piece.unit === 'text' ? 'plain' : 'figure' }];
  });
}

function rightChoice({ line, answer, choices }: Question, subjects: Subjects): number {
  const value = answer.evaluate(subjects);
  const right = choices.findIndex(({ below, is }) => {
    if (below !== undefined) return Number(value) < below;
    return is === undefined || String(is).toLowerCase() === String(value).toLowerCase();
  });
  if (right < 0)
    throw new LessonError(
      `Line ${line}: The answer is "${format(value, answer.unit)}", which fits none of the choices.`,
    );
  return right;
}

/** Throws a `LessonError` if the runs lack something that the step asks of them. */
export function tellStep({ say, question }: Step, subjects: Subjects): ToldStep {
  return {
    say: tell(say, subjects),
    question: question && {
      ask: tell(question.ask, subjects),
      choices: question.choices,
      reveal: tell(question.reveal, subjects),
      right: rightChoice(question, subjects),
    },
  };
}
