import { type Node, parseQuantity, quote, readTree } from '@handshake-lab/scenario';
import { readExpression, readProse } from './expression.ts';
import {
  type Choice,
  type Display,
  type Lesson,
  type Prose,
  type Question,
  type RunDisplay,
  START,
  type Step,
  TABLES,
} from './lesson.ts';
import { listOf, mapOf, oneOf, refuse, textOf } from './nodes.ts';
import { type Load, readRuns } from './runs.ts';

const VERSION = '1';
const KINDS: Record<string, Parameters<typeof parseQuantity>[0]> = {
  s: 'time',
  B: 'bytes',
  'bit/s': 'rate',
  '%': 'probability',
};

const proseOf = (node: Node, runs: string[]) => readProse(textOf(node), runs, node.place.line);

function quantityOf(node: Node, unit: string): number {
  if (unit === 'text') refuse(node, 'The answer is a word, so its choices need "is".');
  const parsed = parseQuantity(KINDS[unit] ?? 'number', textOf(node));
  return 'value' in parsed ? parsed.value : refuse(node, parsed.message);
}

function readChoices(node: Node, unit: string): Choice[] {
  const items = listOf(node, 'choices', 2, 6);
  let bound = Number.NEGATIVE_INFINITY;
  const choices = items.map((item, index): Choice => {
    const { text, below, is, right } = mapOf(item, 'A choice', ['text'], ['below', 'is', 'right']);
    const choice = {
      text: textOf(text),
      marked: right !== undefined && oneOf(right, 'value', ['true', 'false']) === 'true',
    };
    if (below && is) refuse(item, 'A choice has "below" or "is", not both.');
    if (is) return { ...choice, is: unit === 'text' ? textOf(is) : quantityOf(is, unit) };
    if (!below)
      return index === items.length - 1 ? choice : refuse(item, 'Every choice but the last needs "below" or "is".');
    if (quantityOf(below, unit) <= bound) refuse(below, 'Each "below" must be larger than the one before.');
    bound = quantityOf(below, unit);
    return { ...choice, below: bound };
  });
  if (choices.filter(({ marked }) => marked).length !== 1) refuse(node, 'Mark exactly one choice with "right: true".');
  return choices;
}

const wholeRun = (run: string, line: number): RunDisplay => ({
  kind: 'run',
  line,
  run,
  view: 'sequence',
  until: null,
  open: null,
});

function readDisplay(node: Node, runs: string[]): Display {
  const { line } = node.place;
  if (node.type === 'scalar') return wholeRun(oneOf(node, 'run', runs), line);
  if (node.type === 'map' && node.entries.some(({ key }) => key === 'compare')) {
    const { compare, table } = mapOf(node, 'A comparison', ['compare'], ['table']);
    return {
      kind: 'comparison',
      runs: listOf(compare, 'runs', 1, 4).map((item) => oneOf(item, 'run', runs)),
      table: table ? oneOf(table, 'table', TABLES) : 'time',
    };
  }
  const { run, view, until, open } = mapOf(node, 'What is shown', ['run'], ['view', 'until', 'open']);
  return {
    kind: 'run',
    line,
    run: oneOf(run, 'run', runs),
    view: view ? textOf(view) : 'sequence',
    until: until ? textOf(until) : null,
    open: open ? textOf(open) : null,
  };
}

const QUESTION = ['ask', 'answer', 'choices', 'reveal'] as const;

function readQuestion(node: Node, runs: string[]): Question | null {
  const entries = node.type === 'map' ? node.entries.filter(({ key }) => QUESTION.some((own) => own === key)) : [];
  if (entries.length === 0) return null;
  const { ask, answer, choices, reveal } = mapOf(
    { type: 'map', place: node.place, entries },
    'A step with a question',
    [...QUESTION],
    [],
  );
  const expression = readExpression(textOf(answer), runs, answer.place.line);
  return {
    line: answer.place.line,
    ask: proseOf(ask, runs),
    answer: expression,
    choices: readChoices(choices, expression.unit),
    reveal: proseOf(reveal, runs),
  };
}

export const runsOn = (display: Display) => (display.kind === 'run' ? [display.run] : display.runs);
const runsIn = (prose: Prose) => prose.flatMap((piece) => (typeof piece === 'string' ? [] : piece.runs));

function readStep(node: Node, runs: string[], earlier: Step[]): Step {
  const keys = mapOf(node, 'A step', ['title', 'say', 'show'], ['before', ...QUESTION]);
  const [say, question, show] = [proseOf(keys.say, runs), readQuestion(node, runs), readDisplay(keys.show, runs)];
  const title = textOf(keys.title);
  // Progress is kept by title, so that it outlasts the insertion of a step.
  if (earlier.some((step) => step.title === title))
    refuse(keys.title, `An earlier step is called ${quote(title)} too.`);
  const opening = { ...wholeRun(runsOn(show)[0] ?? '', node.place.line), until: START };
  const before = keys.before ? readDisplay(keys.before, runs) : (earlier.at(-1)?.show ?? opening);
  const asked = question ? [...question.ask, question.answer, ...question.reveal] : [];
  const needed = new Set([...runsOn(before), ...runsOn(show), ...runsIn([...say, ...asked])]);
  return { title, say, before, question, show, runs: [...needed] };
}

/** Throws a `LessonError` that names the line of the first thing that is wrong. */
export function readLesson(text: string, load: Load): Lesson {
  const {
    tree,
    problems: [problem],
  } = readTree(text);
  if (problem || !tree) refuse(problem ?? { place: { from: 0, to: 0, line: 1, column: 1 } }, problem?.message ?? '');
  const entries = tree.type === 'map' ? tree.entries : [];
  const version = entries.find(({ key }) => key === 'version')?.value;
  if (version && textOf(version) !== VERSION)
    refuse(version, `This program reads version ${VERSION}, not ${quote(textOf(version))}.`);
  if (entries.some(({ key }) => key === 'protocol'))
    refuse(tree, 'This is a scenario. A lesson has "title", "runs" and "steps".');
  const keys = mapOf(tree, 'A lesson', ['title', 'version', 'runs', 'steps'], ['summary', 'paper', 'takeaways']);
  const runs = readRuns(keys.runs, load);
  const steps: Step[] = [];
  for (const item of listOf(keys.steps, 'steps', 1, 60)) steps.push(readStep(item, [...runs.keys()], steps));
  return {
    title: textOf(keys.title),
    summary: keys.summary ? textOf(keys.summary) : '',
    paper: keys.paper ? textOf(keys.paper) : null,
    runs,
    steps,
    takeaways: keys.takeaways ? listOf(keys.takeaways, 'sentences', 1, 8).map(textOf) : [],
  };
}
