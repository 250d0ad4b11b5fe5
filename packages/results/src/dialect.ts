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
  /** The same for row after row of one length. Most cells repeat the one above, and are not formatted again. */
  rowsOfNumbers(): (values: number[]) => string;
  cell(value: Value): string;
  line(values: Value[]): string;
}

export function cellFormat(dialect: Dialect): CellFormat {
  const european = dialect === 'excel-eu';
  const separator = european ? ';' : ',';
  // The shortest digits that read back exactly, on every platform.
  const number = (value: number) => {
    if (!Number.isFinite(value)) return '';
    return european ? String(value).replace('.', ',') : String(value);
  };
  const rowsOfNumbers = () => {
    const [above, cells]: [number[], string[]] = [[], []];
    return (values: number[]) => {
      for (let index = 0; index < values.length; index++) {
        const value = values[index] ?? NaN;
        if (Object.is(value, above[index])) continue;
        above[index] = value;
        cells[index] = number(value);
      }
      return cells.join(separator);
    };
  };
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
    numbers: (values) => values.map(number).join(separator),
    rowsOfNumbers,
    cell,
    line: (values) => values.map(cell).join(separator) + LINE_END,
  };
}
