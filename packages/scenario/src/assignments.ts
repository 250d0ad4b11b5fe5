// Turns a tree into the settings and sweep axes that it writes.

import { quote } from './names.ts';
import { findSection, fullPath, isGroup, isSetting } from './paths.ts';
import type { Assignment, Axis, Entry, Node, Problem } from './types.ts';

export function isBlank(node: Node): boolean {
  return node.type === 'scalar' && node.text === '';
}

/** Flattens nested maps to dotted paths. */
export function flatten(entries: Entry[], prefix: string, problems: Problem[]): Assignment[] {
  const found = new Map<string, Assignment>();
  const visit = ({ key, place, value }: Entry, parent: string) => {
    const written = parent ? `${parent}.${key}` : key;
    if (value.type === 'map' && isGroup(written)) {
      for (const entry of value.entries) visit(entry, written);
      return;
    }
    if (isBlank(value) && isGroup(written)) return;
    const path = fullPath(written);
    const first = found.get(path)?.keyPlace;
    if (first) problems.push({ path, place, message: `Duplicate key: it is already set on line ${first.line}.` });
    else found.set(path, { path, keyPlace: place, value });
  };
  for (const entry of entries) visit(entry, prefix);
  return [...found.values()];
}

export function readSweep(node: Node, problems: Problem[]): Axis[] {
  if (isBlank(node)) return [];
  if (node.type === 'map') return node.entries.flatMap((entry) => readAxes(entry, problems));
  const message = 'Expected settings with a list of values each, such as "devices: [1, 10]".';
  problems.push({ path: 'sweep', place: node.place, message });
  return [];
}

export function readAxes({ key: name, place, value }: Entry, problems: Problem[]): Axis[] {
  const refuse = (message: string, where = place) => {
    problems.push({ path: `sweep.${name}`, place: where, message });
    return [];
  };
  if (isBlank(value) || (value.type === 'list' && value.items.length === 0))
    return refuse('There are no values to sweep.');
  if (value.type === 'scalar') return refuse('Expected a list of values in brackets, such as [1, 10].', value.place);

  let sets: Entry[];
  if (value.type === 'map') {
    if (value.entries.length === 0) return refuse('There are no values to sweep.');
    if (isGroup(name) && value.entries.every((entry) => entry.value.type === 'list')) {
      return value.entries.flatMap((entry) => readAxes({ ...entry, key: `${name}.${entry.key}` }, problems));
    }
    sets = value.entries;
  } else if (value.items.every((item) => item.type !== 'map')) {
    const path = fullPath(name);
    const cases = value.items.map((item) => ({ label: null, assignments: [{ path, keyPlace: place, value: item }] }));
    return [{ name, path, place, cases }];
  } else {
    sets = [];
    for (const item of value.items) {
      const set = labelled(item);
      if (!set)
        return refuse('Each set of settings needs a label, as in "{ label: slow, link.delay: 1 s }".', item.place);
      sets.push(set);
    }
  }

  const labels = new Set<string>();
  const cases = sets.flatMap((set) => {
    if (labels.has(set.key)) return refuse(`Two sets have the label ${quote(set.key)}.`, set.place);
    labels.add(set.key);
    if (set.value.type === 'map') return [{ label: set.key, assignments: readSet(name, set.value.entries, problems) }];
    if (isBlank(set.value)) return [{ label: set.key, assignments: [] }];
    return refuse(`Expected the settings of ${quote(set.key)}, such as "{ link: wifi }".`, set.value.place);
  });
  return cases.length > 0 ? [{ name, path: null, place, cases }] : [];
}

/** `{ label: slow, ... }` in a list is the same as `slow: { ... }` in a map. */
function labelled(item: Node): Entry | null {
  if (item.type !== 'map') return null;
  const label = item.entries.find((entry) => entry.key === 'label');
  if (label?.value.type !== 'scalar') return null;
  const entries = item.entries.filter((entry) => entry !== label);
  return { key: label.value.text, place: label.value.place, value: { ...item, entries } };
}

/** In an axis named after a section, keys may leave the section's name out. */
function readSet(axis: string, entries: Entry[], problems: Problem[]): Assignment[] {
  const qualified = entries.map((entry) => {
    const key = `${axis}.${entry.key}`;
    return findSection(axis) && (isSetting(key) || isGroup(key)) ? { ...entry, key } : entry;
  });
  return flatten(qualified, '', problems);
}
