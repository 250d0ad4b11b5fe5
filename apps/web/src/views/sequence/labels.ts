import { groups } from 'd3-array';
import { type Interval, Intervals } from '../../scene/intervals.ts';
import type { Layout } from './layout.ts';
import type { Remark } from './remarks.ts';
import { spread } from './spread.ts';

/** A remark in its place. As an interval it covers its rows of pixels. */
export interface Label extends Remark, Interval {
  key: number;
  x: number;
  y: number;
  /** 1 if it stands to the right of its lifeline. */
  side: 1 | -1;
  anchorY: number;
  room: number;
}

export const LINE_HEIGHT = 18;

export function placeLabels(layout: Layout, remarks: Remark[], left: number): Intervals<Label> {
  const { lanes, laneOf } = layout;
  const wishes = remarks.map((remark, key) => {
    const lane = laneOf(remark.host);
    const towardsLeft = remark.peer !== undefined && laneOf(remark.peer) < lane;
    const side: 1 | -1 = lane === 0 || (lane < lanes.length - 1 && towardsLeft) ? -1 : 1;
    const y = (layout.y(remark.time) + layout.y(remark.until ?? remark.time)) / 2;
    return { remark, key, side, y, rank: remark.rank, gap: lane + (side + 1) / 2 };
  });
  const labels = groups(wishes, ({ gap }) => gap).flatMap(([gap, column]) => {
    const room = (lanes[gap]?.x ?? layout.width) - (lanes[gap - 1]?.x ?? left);
    return spread(column, LINE_HEIGHT, LINE_HEIGHT / 2, layout.height - LINE_HEIGHT / 2).map(
      ([{ remark, key, side, y: anchorY }, y]) => ({
        ...remark,
        key,
        side,
        room,
        anchorY,
        x: layout.x(remark.host),
        y,
        start: Math.min(y, anchorY) - LINE_HEIGHT,
        end: Math.max(y, anchorY) + LINE_HEIGHT,
      }),
    );
  });
  return new Intervals(labels);
}
