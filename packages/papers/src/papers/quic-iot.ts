import type { Paper } from '../paper.ts';

export const paper: Paper = {
  id: 'quic-iot',
  title: '',
  citation: '',
  scenarios: [],
  compare: () => ({ quantities: [], findings: [] }),
};
