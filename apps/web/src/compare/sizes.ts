import type { Entrant } from './entrants.ts';

export interface SizeRow {
  name: string;
  /** In bytes, for each run; `null` where it has no such thing. */
  sizes: (number | null)[];
}

export interface MessageRow extends SizeRow {
  key: string;
  fromDevice: boolean;
  purpose: string;
  help: string;
  fields: SizeRow[];
}

/** The runs' messages side by side, in their order. Those of one name and direction are added up. */
export function sizeRows(entrants: Entrant[]): MessageRow[] {
  const rows: MessageRow[] = [];
  for (const [column, { scene, connection }] of entrants.entries()) {
    const carried = new Map(
      scene.crossings.all.flatMap(({ cargo }) => cargo.map(({ index, message }) => [index, message] as const)),
    );
    let place = 0;
    for (const { label, from, length, purpose, help } of carried.values()) {
      const fromDevice = from === connection.host;
      const key = `${fromDevice} ${label}`;
      let row = rows.find((candidate) => candidate.key === key);
      if (!row) {
        row = { key, name: label, fromDevice, purpose, help, sizes: entrants.map(() => null), fields: [] };
        rows.splice(place, 0, row);
      }
      place = Math.max(place, rows.indexOf(row) + 1);
      row.sizes[column] = (row.sizes[column] ?? 0) + length;
    }
  }
  return rows;
}
