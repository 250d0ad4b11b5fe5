/** What a byte is spent on. */
export type BytePurpose =
  | 'key-share'
  | 'certificate'
  | 'signature'
  | 'confirmation'
  | 'negotiation'
  | 'ticket'
  | 'lookup'
  | 'application'
  | 'opaque'
  | 'padding'
  | 'header';

/** A named stretch of a layer's bytes. Its children, unless they are bits, cover it without gap or overlap. */
export interface Field {
  name: string;
  help: string;
  start: number;
  length: number;
  /** For reading; may be empty. */
  value: string;
  purpose: BytePurpose;
  children: Field[];
  /** For a part of its parent's bytes, which bits it has: `0100 ....`. */
  bits?: string;
  /** Bytes that fit no format; `help` says why. */
  unparsed?: true;
}

/** The fields that own bytes directly, in the order of those bytes. */
export function leavesOf(field: Field): Field[] {
  return field.children.some(({ bits }) => !bits) ? field.children.flatMap(leavesOf) : [field];
}

/** The fields from `root` down to the one that owns a byte. */
export function trailAt(root: Field, offset: number): Field[] {
  const child = root.children.find(({ start, length, bits }) => !bits && offset >= start && offset < start + length);
  return [root, ...(child ? trailAt(child, offset) : [])];
}

/** What each is called in a path: the second `certificate` among them is `certificate#2`. */
export function stepsOf(siblings: { name: string }[]): string[] {
  const counts = new Map<string, number>();
  return siblings.map(({ name }) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > 1 ? `${name}#${count}` : name;
  });
}

/**
 * The fields from one of `roots` down to the one that `path` names. A path is names between slashes, and may leave
 * out any but the last: `ClientHello/key_share/key_exchange`. At each step a direct child goes before a deeper field.
 */
export function findTrail(roots: Field[], path: string): Field[] | null {
  const search = (fields: Field[], wanted: string[]): Field[] | null => {
    const named = fields[stepsOf(fields).indexOf(wanted[0] ?? '')];
    const rest = named && (wanted.length === 1 ? [] : search(named.children, wanted.slice(1)));
    if (named && rest) return [named, ...rest];
    for (const field of fields) {
      const deeper = search(field.children, wanted);
      if (deeper) return [field, ...deeper];
    }
    return null;
  };
  return search(roots, path.split('/'));
}

/** The full path of the last field of a trail that begins at one of `roots`. */
export function pathOf(roots: Field[], trail: Field[]): string {
  const step = (field: Field, depth: number) => {
    const siblings = trail[depth - 1]?.children ?? roots;
    return stepsOf(siblings)[siblings.indexOf(field)];
  };
  return trail.map(step).join('/');
}
