import { distance } from 'fastest-levenshtein';
import type { Term } from './catalogue-types.ts';

function fold(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** The term that `name` spells, whatever its case and punctuation. An id wins over an alias, and that over a label. */
export function findTerm<T extends Term>(terms: readonly T[], name: string): T | undefined {
  const exact = terms.find((term) => term.id === name);
  const folded = fold(name);
  if (exact || !folded) return exact;
  return (
    terms.find((term) => fold(term.id) === folded) ??
    terms.find((term) => term.aliases?.some((alias) => fold(alias) === folded)) ??
    terms.find((term) => fold(term.label) === folded)
  );
}

/** The candidate that `name` is most likely a slip for, if any is close. */
export function nearest<T>(
  name: string,
  candidates: Iterable<T>,
  spellings: (candidate: T) => string[],
): T | undefined {
  const folded = fold(name).slice(0, 80);
  let best: T | undefined;
  let least = 0.51;
  for (const candidate of candidates) {
    for (const spelling of spellings(candidate).map(fold)) {
      const share = distance(folded, spelling) / Math.max(folded.length, spelling.length);
      const contained = folded.length > 2 && spelling.includes(folded);
      const score = contained ? share / 2 : share;
      if (score < least) [best, least] = [candidate, score];
    }
  }
  return best;
}

/** Users' text for a message: on one line, and not too long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
