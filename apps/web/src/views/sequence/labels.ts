import { groups } from 'd3-array';
import { type Interval, Intervals } from '../../scene/intervals.ts';
import { formatBytes, plural } from '../../ui/format.ts';
import { type Layout, RULER } from './layout.ts';
import type { Remark } from './remarks.ts';
import { spread } from './spread.ts';

/** A remark in its place in a gutter. As an interval it covers its rows of pixels. */
export interface Label extends Remark, Interval {
  key: number;
  /** The lifeline beside which it stands. */
  x: number;
  y: number;
  /** 1 in the right gutter, -1 in the left. */
  side: 1 | -1;
  /** What it points at. */
  anchor: { x: number; y: number };
  room: number;
}

export const LINE_HEIGHT = 18;
/** Remarks that say the same within this many pixels become one. */
const SAME_PLACE = 24;

/** The first host's remarks go in the left gutter and all others in the right, so that none covers a packet. */
export function placeLabels(layout: Layout, remarks: Remark[]): Intervals<Label> {
  const { lanes, width, height } = layout;
  const wishes = remarks.map((remark, key) => {
    const y = (layout.y(remark.time) + layout.y(remark.until ?? remark.time)) / 2;
    return { remark, key, y, rank: remark.rank };
  });
  const gutters = groups(wishes, ({ remark }): Label['side'] => (layout.laneOf(remark.host) === 0 ? -1 : 1));
  const labels = gutters.flatMap(([side, column]) => {
    const x = lanes.at(side < 0 ? 0 : -1)?.x ?? 0;
    const room = side < 0 ? x - RULER : width - x;
    const placed = spread(mergeRepeats(column), LINE_HEIGHT, LINE_HEIGHT / 2, height - LINE_HEIGHT / 2);
    return placed.map(([{ remark, key, y: wished }, y]) => ({
      ...remark,
      key,
      side,
      room,
      x,
      y,
      anchor: { x: layout.x(remark.host), y: wished },
      start: Math.min(y, wished) - LINE_HEIGHT,
      end: Math.max(y, wished) + LINE_HEIGHT,
    }));
  });
  return new Intervals(labels);
}

function mergeRepeats<T extends { remark: Remark; y: number }>(wishes: T[]): T[] {
  const latest = new Map<string, { first: T; packets: number; bytes: number }>();
  return wishes.filter((wish) => {
    const { host, peer, text, mark, size, detail } = wish.remark;
    if (peer === undefined) return true;
    const name = `${host} ${mark} ${text}`;
    const run = latest.get(name);
    if (!run || wish.y - run.first.y > SAME_PLACE) {
      latest.set(name, { first: wish, packets: size?.packets ?? 1, bytes: size?.bytes ?? 0 });
      return true;
    }
    run.packets += size?.packets ?? 1;
    run.bytes += size?.bytes ?? 0;
    const total = size ? `${formatBytes(run.bytes)} · ${plural(run.packets, size.unit)}` : `×${run.packets}`;
    run.first.remark = { ...run.first.remark, detail: size || !detail ? total : `${detail} ${total}` };
    return false;
  });
}
