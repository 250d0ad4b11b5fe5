import { readdirSync, readFileSync } from 'node:fs';
import { createNodePool } from '@handshake-lab/engine/node';
import { papers } from '@handshake-lab/papers';
import { requireScenario, settingsOf } from '@handshake-lab/scenario';
import { afterAll, describe, expect, test } from 'vitest';
import { type Lesson, pictureOf, readLesson, type Subject, type Subjects, type Told, tellStep } from './index.ts';

const ROOT = new URL('../../../', import.meta.url);
const load = (path: string) => readFileSync(new URL(`scenarios/${path}`, ROOT), 'utf8');
const files = readdirSync(new URL('scenarios/lessons', ROOT));
const pool = createNodePool(new URL('dist/', ROOT), 1);
afterAll(() => pool.close());

async function runAll({ runs }: Lesson): Promise<Subjects> {
  const subjects = new Map<string, Subject>();
  for (const [name, { text, connection }] of runs) {
    const scenario = requireScenario(text);
    const { run: result, trace } = await pool.trace(scenario);
    subjects.set(name, { scenario, settings: settingsOf(scenario), result, trace, connection });
  }
  return (name) => subjects.get(name) ?? expect.fail(`There is no run ${name}.`);
}

const plain = (told: Told) => told.map(({ text }) => text).join('');

test('there is a lesson for each paper', () => {
  const taught = files.flatMap((file) => readLesson(load(`lessons/${file}`), load).paper ?? []);
  expect(taught.sort()).toEqual(papers.map(({ id }) => id).sort());
});

test.each(files)('in %s every number resolves, and each answer marked right is what the runs give', async (file) => {
  const lesson = readLesson(load(`lessons/${file}`), load);
  const subjects = await runAll(lesson);
  expect(lesson.steps.length).toBeGreaterThanOrEqual(7);
  expect(new Set(lesson.steps.flatMap(({ runs }) => runs))).toEqual(new Set(lesson.runs.keys()));
  for (const step of lesson.steps) {
    const { say, question } = tellStep(step, subjects);
    if (!question) expect.fail(`"${step.title}" asks for no prediction.`);
    const words = [say, question.ask, question.reveal].map(plain).join(' ');
    expect.soft(words, step.title).not.toMatch(/NaN|undefined|[{}`*]|\s[-−]\d/);
    expect
      .soft(question.choices[question.right]?.text, `${step.title}: ${words}`)
      .toBe(question.choices.find(({ marked }) => marked)?.text);
    for (const display of [step.before, step.show])
      if (display.kind === 'run') pictureOf(display, subjects(display.run));
  }
});

test('the manual’s lesson runs, and its marked answer is right', async () => {
  const manual = readFileSync(new URL('docs/classroom.md', ROOT), 'utf8');
  const lesson = readLesson(/```yaml\n(.*?)```/s.exec(manual)?.[1] ?? '', load);
  const subjects = await runAll(lesson);
  const questions = lesson.steps.map((step) => tellStep(step, subjects).question);
  expect(questions.map((question) => question?.choices[question.right]?.marked)).toEqual([true]);
});

describe('a mistake in a lesson is named with its line', () => {
  const LESSON = `version: 1
title: A lesson
runs:
  tls: { label: TLS, from: examples/classical-tls.yaml, set: { link: 4g } }
steps:
  - title: One
    say: The hello is {tls.size(ClientHello/random)} and takes {tls.handshake_s / 2}.
    before: { run: tls, until: ClientHello }
    ask: How many?
    answer: tls.round_trips
    choices:
      - { text: Few, below: 2 }
      - { text: Three, is: 3, right: true }
    reveal: So many.
    show: tls
`;

  async function follow(text: string) {
    const lesson = readLesson(text, load);
    const subjects = await runAll(lesson);
    return lesson.steps.map((step) => ({
      ...tellStep(step, subjects),
      picture: step.before.kind === 'run' ? pictureOf(step.before, subjects('tls')) : null,
    }));
  }

  test('without one, the figures are the run’s and the picture ends before the answer', async () => {
    const [step] = await follow(LESSON);
    expect(plain(step?.say ?? [])).toMatch(/^The hello is 32 B and takes [\d.]+ ms\.$/);
    const trace = step?.picture?.trace;
    const labels = trace?.packets.flatMap(({ carries }) =>
      carries.map(({ message }) => trace.messages[message]?.label),
    );
    expect(labels).toContain('ClientHello');
    expect(labels).not.toContain('ServerHello');
  });

  test('the runs decide what is right, not the mark', async () => {
    const [step] = await follow(LESSON.replace('below: 2', 'below: 9'));
    expect(step?.question?.right).toBe(0);
  });

  test.each([
    ['version: 1', 'version: 2', 'Line 1: This program reads version 1'],
    ['title: A lesson', 'protocol: tls13', 'Line 1: This is a scenario.'],
    ['classical-tls', 'none', 'Line 4: "examples/none.yaml" is neither'],
    ['link: 4g', 'link: satelite', /^Line 4: link.*satellite/],
    ['    ask:', '\task:', 'Line 9: This line is indented with a tab.'],
    ['    reveal:', '    reveals:', 'Line 14: Unknown key "reveals". Did you mean "reveal"?'],
    ['    reveal: So many.\n', '', 'Line 6: A step with a question needs "reveal".'],
    ['handshake_s', 'handshak_s', 'Line 7: Unknown measure "handshak_s". Did you mean "handshake_s"?'],
    ['{tls.hand', '{tsl.hand', 'Line 7: Unknown run "tsl".'],
    ['/ 2}', '/ 2', 'Line 7: A brace has no partner.'],
    ['/ 2}', '/ 0}', 'Line 7: "tls.handshake_s / 0" divides by zero.'],
    ['/ 2}', '+ tls.handshake_bytes}', 'Line 7: "+" cannot join s and B.'],
    ['/random', '/dice', 'Line 7: ClientHello has no field "dice".'],
    ['until: ClientHello', 'until: ClientHelo', 'Line 8: Unknown message "ClientHelo". Did you mean "ClientHello"?'],
    [', right: true', '', 'Line 12: Mark exactly one choice'],
    ['is: 3', 'is: 4', 'Line 10: The answer is "3", which fits none of the choices.'],
  ])('%j written as %j', async (good, bad, message) => {
    await expect(follow(LESSON.replace(good, bad))).rejects.toThrow(message);
  });
});
