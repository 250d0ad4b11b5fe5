import type { Value } from '@handshake-lab/scenario';

export const DIALECTS = ['standard', 'excel-eu'] as const;
export type Dialect = (typeof DIALECTS)[number];

export const LINE_END = '\r\n';

export interface CellFormat {
  separator: string;
  /** Excel reads UTF-8 only after a byte-order mark. */
  mark: string;
  /** Cells with separators between them. NaN is an empty one. */
  numbers(values: number[]): string;
  cell(value: Value): string;
  line(values: Value[]): string;
}

export function cellFormat(dialect: Dialect): CellFormat {
  const european = dialect === 'excel-eu';
  const separator = european ? ';' : ',';
  // The shortest digits that read back exactly, on every platform. JSON writes a row of them twice as fast as a loop.
  const numbers = (values: number[]) => {
    const cells = JSON.stringify(values).slice(1, -1).replaceAll('null', '');
    return european ? cells.replaceAll(',', ';').replaceAll('.', ',') : cells;
  };
  const text = (value: string) => {
    // A spreadsheet would run these as formulas.
    const safe = /^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  const cell = (value: Value): string => {
    if (value === null) return '';
    if (typeof value === 'number') return numbers([value]);
    return text(Array.isArray(value) ? value.flat().join(' ') : String(value));
  };
  return {
    separator,
    mark: european ? '\ufeff' : '',
    numbers,
    cell,
    line: (values) => values.map(cell).join(separator) + LINE_END,
  };
}
