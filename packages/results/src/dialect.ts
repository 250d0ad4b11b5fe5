import type { Value } from '@handshake-lab/scenario';

export const DIALECTS = ['standard', 'excel-eu'] as const;
export type Dialect = (typeof DIALECTS)[number];

export const LINE_END = '\r\n';

export interface CellFormat {
  separator: string;
  /** Excel reads UTF-8 only after a byte-order mark. */
  mark: string;
  number(value: number): string;
  cell(value: Value): string;
  line(values: Value[]): string;
}

export function cellFormat(dialect: Dialect): CellFormat {
  const european = dialect === 'excel-eu';
  const separator = european ? ';' : ',';
  // The shortest digits that read back exactly, which ECMAScript fixes for every platform.
  const number = (value: number) =>
    !Number.isFinite(value) ? '' : european ? `${value}`.replace('.', ',') : `${value}`;
  const text = (value: string) => {
    // A spreadsheet would run these as formulas.
    const safe = /^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  const cell = (value: Value): string => {
    if (value === null) return '';
    if (typeof value === 'number') return number(value);
    return text(Array.isArray(value) ? value.flat().join(' ') : String(value));
  };
  return {
    separator,
    mark: european ? '\ufeff' : '',
    number,
    cell,
    line: (values) => values.map(cell).join(separator) + LINE_END,
  };
}
