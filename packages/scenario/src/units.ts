import type { ScalarKind } from './catalogue-types.ts';

export type NumericKind = Exclude<ScalarKind, 'flag' | 'text'>;

/** `factor` × 10^`exponent` base units. The power of ten is kept apart so that `12.5 ms` is exactly 0.0125. */
export interface Unit {
  symbol: string;
  spelling: RegExp;
  exponent: number;
  factor: number;
  /** Whether values are also written in it. */
  usual: boolean;
}

function usual(symbol: string, spelling: RegExp, exponent = 0, factor = 1): Unit {
  return { symbol, spelling, exponent, factor, usual: true };
}

function accepted(symbol: string, spelling: RegExp, exponent = 0, factor = 1): Unit {
  return { symbol, spelling, exponent, factor, usual: false };
}

function rates(prefix: string, exponent: number): Unit[] {
  const letter = prefix && `[${prefix.toLowerCase()}${prefix.toUpperCase()}]`;
  return [
    // Only the case of the B tells bytes from bits.
    accepted(`${prefix}B/s`, new RegExp(`^${letter}(B/s|Bps|[Bb]ytes?/s)$`), exponent, 8),
    usual(`${prefix}bit/s`, new RegExp(`^${prefix}(bps|b/s|bits?(/s|/sec|ps)?)$`, 'i'), exponent),
  ];
}

/** The usual units of each kind are in rising order. A unit that matches nothing at all admits a bare number. */
export const UNITS: Record<NumericKind, Unit[]> = {
  count: [usual('', /^$/)],
  number: [usual('', /^$/)],
  probability: [accepted('', /^$/), usual('%', /^(%|percent)$/i, -2)],
  bytes: [
    usual('B', /^(b|bytes?|octets?)?$/i),
    usual('kB', /^(kb|kbytes?|kilobytes?)$/i, 3),
    usual('MB', /^(mb|mbytes?|megabytes?)$/i, 6),
    usual('GB', /^(gb|gbytes?|gigabytes?)$/i, 9),
    accepted('KiB', /^kib$/i, 0, 2 ** 10),
    accepted('MiB', /^mib$/i, 0, 2 ** 20),
    accepted('GiB', /^gib$/i, 0, 2 ** 30),
  ],
  time: [
    usual('ns', /^(ns|nanoseconds?)$/i, -9),
    usual('µs', /^([uμ]s|[uμ]secs?|microseconds?)$/i, -6),
    usual('ms', /^(ms|msecs?|milliseconds?)$/i, -3),
    usual('s', /^(s|secs?|seconds?)$/i),
    usual('min', /^(mins?|minutes?)$/i, 0, 60),
    usual('h', /^(h|hrs?|hours?)$/i, 0, 3600),
    usual('d', /^(d|days?)$/i, 0, 86_400),
    accepted('weeks', /^weeks?$/i, 0, 604_800),
    accepted('years', /^(y|yrs?|years?)$/i, 0, 31_557_600),
  ],
  rate: [...rates('', 0), ...rates('k', 3), ...rates('M', 6), ...rates('G', 9)],
  current: [usual('nA', /^na$/i, -9), usual('µA', /^[uμ]a$/i, -6), usual('mA', /^ma$/i, -3), usual('A', /^a$/i)],
  voltage: [usual('mV', /^mv$/i, -3), usual('V', /^(v|volts?)$/i)],
  charge: [
    accepted('µAh', /^[uμ]ah$/i, -4, 36),
    usual('mAh', /^mah$/i, -1, 36),
    accepted('Ah', /^ah$/i, 2, 36),
    accepted('mC', /^mc$/i, -3),
    accepted('C', /^c$/i),
  ],
  frequency: [usual('Hz', /^hz$/i), usual('kHz', /^khz$/i, 3), usual('MHz', /^mhz$/i, 6), usual('GHz', /^ghz$/i, 9)],
};

export const EXAMPLES: Record<NumericKind, string> = {
  count: 'a whole number, such as 10',
  number: 'a number, such as 1.5',
  probability: 'a share, such as 5% or 0.05',
  bytes: 'a size, such as 100 B or 5 kB',
  time: 'a time, such as 12.5 ms or 1 h',
  rate: 'a rate, such as 250 kbit/s or 20 Mbps',
  current: 'a current, such as 3 µA or 40 mA',
  voltage: 'a voltage, such as 3.3 V',
  charge: 'a charge, such as 2400 mAh',
  frequency: 'a frequency, such as 160 MHz',
};
