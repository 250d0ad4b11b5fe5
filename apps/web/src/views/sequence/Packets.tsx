import { sum } from 'd3-array';
import { memo } from 'react';
import { Cross } from '../../figure/Legend.tsx';
import { type Crossing, crossingName, isQuiet, LOST_AT } from '../../scene/crossing.ts';
import { selectable } from '../../state/selection.ts';
import { partColour, purposeColour } from '../../ui/colours.ts';
import { formatBytes } from '../../ui/format.ts';
import type { Layout } from './layout.ts';

const THINNEST = 3;
const HEAD = 8;

/** A packet's band: its leading edge runs from (x0, y0) to (x1, y1), and its trailing edge lies below that. */
export function bandOf({ x, y }: Layout, crossing: Crossing) {
  const { packet, departure, transmission, end } = crossing;
  const reach = packet.loss ? LOST_AT : 1;
  const towards = (from: number, to: number) => from + (to - from) * reach;
  const [x0, y0] = [x(packet.from), y(departure)];
  const [x1, y1] = [towards(x0, x(packet.to)), towards(y0, y(end - transmission))];
  const depth0 = y(departure + transmission) - y0;
  const depth1 = towards(depth0, y(end) - y(end - transmission));
  const least = crossing.cargo.length > 0 ? THINNEST : 0;
  const [thick0, thick1] = [Math.max(depth0, least), Math.max(depth1, least)];
  /** The line at a share of the way from the leading edge to the trailing one. */
  const edge = (share: number): [string, string] => [`${x0} ${y0 + thick0 * share}`, `${x1} ${y1 + thick1 * share}`];
  const outline = (from = 0, to = 1) => `M${edge(from).join('L')}L${edge(to).reverse().join('L')}z`;
  return { x0, y0, x1, y1, thick0, thick1, edge, outline };
}

export const PacketBand = memo(function PacketBand({ layout, crossing }: { layout: Layout; crossing: Crossing }) {
  const { packet, cargo, critical } = crossing;
  const band = bandOf(layout, crossing);
  const { x0, y0, x1, y1, thick1 } = band;
  const quiet = isQuiet(crossing);
  const colour = purposeColour(crossing.purpose);
  const queued = y0 - layout.y(packet.sent);
  const inward = Math.sign(x1 - x0);
  const angle = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
  const total = sum(cargo, ({ length }) => length);
  let filled = 0;

  return (
    <g data-packet={packet.number} {...selectable({ kind: 'packet', index: packet.number - 1 })}>
      <title>{`Packet ${packet.number}: ${crossingName(crossing)}, ${formatBytes(packet.bytes[1])}`}</title>
      <path d={band.outline()} fill="transparent" stroke="transparent" strokeWidth={quiet ? 4 : 6} />
      {queued > 3 && !quiet && (
        <path
          d={`M${x0 + inward * 8} ${y0 - queued}V${y0}`}
          stroke={partColour('medium_wait')}
          strokeWidth={2}
          strokeDasharray="2 2"
        />
      )}
      {cargo.length === 0 && (
        <path
          d={band.outline()}
          fill={colour}
          stroke={colour}
          strokeWidth={quiet ? 0.7 : 1.5}
          opacity={quiet ? 0.45 : 0.9}
        />
      )}
      {cargo.map(({ index, message, start, length }) => {
        filled += length;
        const stripe = band.outline((filled - length) / total, filled / total);
        return (
          <path
            key={`${index} ${start}`}
            d={stripe}
            fill={purposeColour(message.purpose)}
            opacity={quiet ? 0.4 : critical ? 1 : 0.8}
          />
        );
      })}
      {cargo.length > 0 && <path d={`M${band.edge(0).join('L')}`} stroke="var(--surface)" strokeWidth={0.8} />}
      {packet.retransmission && (
        <path d={band.outline()} fill="none" stroke="var(--bad)" strokeWidth={1.2} strokeDasharray="5 3" />
      )}
      {packet.loss ? (
        <Cross x={x1} y={y1 + thick1 / 2} size={6} />
      ) : (
        !quiet && (
          <path
            transform={`translate(${x1} ${y1 + thick1 / 2}) rotate(${angle})`}
            d={`M0 0l${-HEAD - 2} ${-HEAD / 2}v${HEAD}z`}
            fill={colour}
          />
        )
      )}
    </g>
  );
});

/** The chain of packets that decided when the connection ended, and the time that hosts spent between them. */
export function CriticalPath({ layout, crossings }: { layout: Layout; crossings: Crossing[] }) {
  const { packets } = layout.scene.trace;
  const path = crossings
    .filter(({ critical }) => critical)
    .map((crossing) => {
      const [from, to] = bandOf(layout, crossing).edge(1);
      const before = packets[(crossing.packet.after ?? 0) - 1];
      const waited = before?.to === crossing.packet.from ? `${layout.x(before.to)} ${layout.y(before.arrived)}L` : '';
      return `M${waited}${from}L${to}`;
    });
  return (
    <path
      d={path.join('')}
      fill="none"
      stroke="var(--ink)"
      strokeWidth={1.6}
      strokeLinejoin="round"
      pointerEvents="none"
    />
  );
}
