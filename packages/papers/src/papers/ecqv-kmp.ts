import type { Paper } from '../paper.ts';

export const paper: Paper = {
  id: 'ecqv-kmp',
  title: '',
  citation: '',
  scenarios: [],
  compare: () => ({ quantities: [], findings: [] }),
};
