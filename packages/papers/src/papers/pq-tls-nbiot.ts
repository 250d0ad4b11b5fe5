import type { Paper } from '../paper.ts';

export const paper: Paper = {
  id: 'pq-tls-nbiot',
  title: '',
  citation: '',
  scenarios: [],
  compare: () => ({ quantities: [], findings: [] }),
};
