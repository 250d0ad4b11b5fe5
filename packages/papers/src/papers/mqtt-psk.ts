import type { Paper } from '../paper.ts';

export const paper: Paper = {
  id: 'mqtt-psk',
  title: '',
  citation: '',
  scenarios: [],
  compare: () => ({ quantities: [], findings: [] }),
};
