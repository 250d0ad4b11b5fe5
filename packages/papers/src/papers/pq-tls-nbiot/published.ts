import type { Quantity } from '../../paper.ts';

/** A figure of the thesis. Its charts have no tables, so most are known only as its text describes them. */
export interface Reading {
  value: number;
  wording?: Quantity['wording'];
}

export interface Suite {
  /** The label in the scenarios' `suite` column. */
  suite: string;
  /** Seconds and bit/s, by the number of devices. */
  time: Record<number, Reading>;
  throughput: Record<number, Reading>;
  /** Tables 2 and 3, in bytes. */
  sizes: { total: number; clientShare?: number; serverShare?: number; certificates?: number; signature?: number };
}

const about = (value: number): Reading => ({ value, wording: 'about' });

export const SUITES: Suite[] = [
  {
    suite: 'ECDHE + ECDSA',
    time: { 5: { value: 3.85 } },
    throughput: { 5: about(4000), 20: about(1000) },
    sizes: { total: 2048, clientShare: 38, serverShare: 36 },
  },
  {
    suite: 'ECDHE + RSA',
    time: { 5: { value: 5.61 } },
    throughput: { 5: about(4000), 20: about(800) },
    sizes: { total: 3026, clientShare: 38, serverShare: 36 },
  },
  {
    suite: 'Kyber + ECDSA',
    time: { 5: { value: 7.07 }, 20: { value: 30, wording: 'under' } },
    // At 20 devices the text gives both 1 and 0.8 kbit/s.
    throughput: { 5: about(4000) },
    sizes: { total: 3560, clientShare: 806, serverShare: 772, certificates: 592, signature: 64 },
  },
  {
    suite: 'Kyber + RSA',
    time: { 5: { value: 11.02 }, 20: { value: 60, wording: 'almost' } },
    throughput: { 5: about(4000), 20: about(800) },
    sizes: { total: 4522, clientShare: 806, serverShare: 772 },
  },
  {
    suite: 'Kyber + Falcon',
    time: { 5: { value: 16, wording: 'under' }, 20: about(50) },
    throughput: { 5: about(3500), 20: about(600) },
    sizes: { total: 6965, certificates: 3404, signature: 690 },
  },
  {
    suite: 'Kyber + Dilithium',
    time: { 5: { value: 40, wording: 'over' } },
    throughput: { 5: about(3500), 20: about(600) },
    sizes: { total: 16997, certificates: 10824, signature: 3293 },
  },
  {
    suite: 'Kyber + SPHINCS+',
    time: { 5: { value: 70, wording: 'over' } },
    throughput: { 5: about(3500), 20: about(600) },
    sizes: { total: 26830, certificates: 16070, signature: 7856 },
  },
];
