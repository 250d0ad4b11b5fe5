import type { Paper } from '../paper.ts';

export const paper: Paper = {
  id: 'qupkiot',
  title: '',
  citation: '',
  scenarios: [],
  compare: () => ({ quantities: [], findings: [] }),
};
