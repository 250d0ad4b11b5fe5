import type { Selection } from '@handshake-lab/results';

/** One figure of a paper beside ours, both in `unit`. */
export interface Quantity {
  quantity: string;
  unit: string;
  /** `null` for something that the paper did not measure. */
  published: number | null;
  /** `null` if and only if the kind is `published-only`. */
  simulated: number | null;
  /** `calibrated` if a parameter was fitted to this very figure. */
  kind: 'predicted' | 'calibrated' | 'published-only';
}

export interface Comparison {
  quantities: Quantity[];
  /** A few plain sentences, with their figures taken from the results. */
  findings: string[];
}

export interface Paper {
  /** What `reproduce` takes, and the name of its folder in `scenarios/papers`. */
  id: string;
  title: string;
  /** Authors, venue and year. */
  citation: string;
  /** Files in its folder, without `.yaml`. */
  scenarios: string[];
  /** `results` gives all the rows of one of those scenarios. */
  compare(results: (scenario: string) => Selection): Comparison;
}
