import type { Paper } from './paper.ts';
import { paper as ecqvKmp } from './papers/ecqv-kmp.ts';
import { paper as mqttPsk } from './papers/mqtt-psk.ts';
import { paper as pqTlsNbiot } from './papers/pq-tls-nbiot.ts';
import { paper as quicIot } from './papers/quic-iot.ts';
import { paper as qupkiot } from './papers/qupkiot.ts';

export type { Chart, Comparison, Paper, Quantity } from './paper.ts';
export {
  chartRows,
  comparisonCsv,
  type ReproduceOptions,
  relativeError,
  reproduce,
  scenarioPath,
} from './reproduce.ts';

export const papers: Paper[] = [pqTlsNbiot, quicIot, mqttPsk, qupkiot, ecqvKmp];
