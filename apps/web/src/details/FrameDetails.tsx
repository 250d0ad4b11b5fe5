import type { Frame, Trace } from '@handshake-lab/engine';
import { hostName } from '../scene/scene.ts';
import { select } from '../state/selection.ts';
import { formatBytes, formatTime } from '../ui/format.ts';
import { Facts, Sheet } from './parts.tsx';

export function FrameDetails({ trace, frame, origin }: { trace: Trace; frame: Frame; origin: number }) {
  return (
    <Sheet
      title={frame.label}
      subtitle={`Link frame ${frame.direction === 'up' ? 'from' : 'to'} ${hostName(trace, frame.host)}`}
    >
      <p>{frame.help}</p>
      <Facts
        rows={[
          ['Began at', formatTime(frame.start - origin)],
          ['On the air for', formatTime(frame.end - frame.start)],
          ['Size', frame.length > 0 && formatBytes(frame.length)],
          ['Channel', frame.channel],
          ['Fate', frame.fate],
        ]}
      />
      {frame.packets.length > 0 && <h4>It carries</h4>}
      <ul className="items links">
        {frame.packets.map((number) => (
          <li key={number}>
            <button type="button" className="quiet" onClick={() => select({ kind: 'packet', index: number - 1 })}>
              Packet {number}
            </button>
          </li>
        ))}
      </ul>
    </Sheet>
  );
}
