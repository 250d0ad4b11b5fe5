// Works out what a set of assignments means: the variants that they choose, and the defaults that those prefer.

import { catalogue } from '../generated/catalogue.ts';
import type { Field, Point, Value } from './catalogue-types.ts';
import { fieldAt, findVariant, fullPath, selectorPath } from './paths.ts';
import type { Assignment, Node } from './types.ts';
import { type Read, readValue, typedNode } from './value.ts';

export interface Choice {
  variants: Record<string, string>;
  preferred: Map<string, Node>;
}

// The protocol may prefer a link, and the link a radio.
const rank = (id: string) => (id === 'protocol' ? 0 : id === 'link' ? 1 : 2);
const SECTIONS = catalogue.sections.toSorted((left, right) => rank(left.id) - rank(right.id));

const preferences = new Map<string, Node>();
const reads = new WeakMap<Node, Map<Field, Read>>();

/** {@link readValue}, remembered: a sweep reads the same few values at every point. */
export function readOnce(field: Field, node: Node): Read {
  const byField = reads.get(node) ?? new Map<Field, Read>();
  const read = byField.get(field) ?? readValue(field, node);
  reads.set(node, byField.set(field, read));
  return read;
}

export function valueFrom(field: Field | undefined, node: Node | undefined): Value | undefined {
  const read = field && node && readOnce(field, node);
  return read && 'value' in read ? read.value : undefined;
}

/** Later assignments win. */
export function byPath(assignments: Assignment[]): Map<string, Node> {
  return new Map(assignments.map(({ path, value }) => [path, value]));
}

/** A section whose choice is missing or wrong gets no variant. */
export function choose(given: Map<string, Node>): Choice {
  const choice: Choice = { variants: {}, preferred: new Map() };
  for (const section of SECTIONS) {
    const path = selectorPath(section);
    if (!path) continue;
    const node = given.get(path) ?? choice.preferred.get(path);
    const id = node ? valueFrom(fieldAt(path, {}), node) : section.selector?.default;
    const variant = typeof id === 'string' ? findVariant(section, id) : undefined;
    if (!variant) continue;
    choice.variants[section.id] = variant.id;
    for (const [written, text] of variant.prefers) {
      const preference = preferences.get(text) ?? typedNode(text);
      preferences.set(text, preference);
      if (!choice.preferred.has(fullPath(written))) choice.preferred.set(fullPath(written), preference);
    }
  }
  return choice;
}

/** The given and preferred values that the chosen variants have a setting for. */
export function pointValues(given: Map<string, Node>, { variants, preferred }: Choice): Point {
  const values: Point = {};
  for (const [path, node] of [...preferred, ...given]) {
    const value = valueFrom(fieldAt(path, variants), node);
    if (value !== undefined) values[path] = value;
  }
  return values;
}
