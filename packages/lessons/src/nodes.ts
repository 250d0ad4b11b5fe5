// Reads the parts of a YAML tree, and says on which line one is wrong.

import { type Node, nearest, quote } from '@handshake-lab/scenario';
import { LessonError } from './lesson.ts';

export function refuse({ place }: Pick<Node, 'place'>, message: string): never {
  throw new LessonError(`Line ${place.line}: ${message}`);
}

export function unknown(what: string, name: string, known: readonly string[]): string {
  const near = nearest(name, known, (candidate) => [candidate]);
  const advice = near ? `Did you mean ${quote(near)}?` : `Choose from: ${known.join(', ')}.`;
  return `Unknown ${what} ${quote(name)}. ${advice}`;
}

/** A map's values by key. `what` names the map in errors. */
export function mapOf<Needed extends string, Other extends string>(
  node: Node,
  what: string,
  needed: Needed[],
  others: Other[],
) {
  const known: string[] = [...needed, ...others];
  if (node.type !== 'map') refuse(node, `${what} is a map, with keys such as "${known[0]}".`);
  const stray = node.entries.find(({ key }) => !known.includes(key));
  if (stray) refuse(stray, unknown('key', stray.key, known));
  const missing = needed.find((name) => !node.entries.some(({ key }) => key === name));
  if (missing) refuse(node, `${what} needs "${missing}".`);
  return Object.fromEntries(node.entries.map(({ key, value }) => [key, value])) as Record<Needed, Node> &
    Partial<Record<Other, Node>>;
}

export function textOf(node: Node): string {
  if (node.type === 'map') refuse(node, 'Expected text. Put it in quotes if it begins with a brace or holds a colon.');
  if (node.type === 'list' || node.text.trim() === '') refuse(node, 'Expected text.');
  return node.text.trim();
}

export function listOf(node: Node, what: string, least: number, most: number): Node[] {
  if (node.type !== 'list' || node.items.length < least || node.items.length > most)
    refuse(node, `Expected a list of ${least} to ${most} ${what}.`);
  return node.items;
}

export function oneOf<T extends string>(node: Node, what: string, known: readonly T[]): T {
  const name = textOf(node);
  return known.find((candidate) => candidate === name) ?? refuse(node, unknown(what, name, known));
}
