import type { Term } from '@handshake-lab/scenario';

/** The catalogue's entry for an id, or the bare id if it has none. */
export function termOf(terms: Term[], id: string): Term {
  return terms.find((term) => term.id === id) ?? { id, label: id, help: '' };
}
