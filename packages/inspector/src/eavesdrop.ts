import type { Secret, Trace } from '@handshake-lab/engine';
import { equalBytes } from './bytes.ts';
import { Inspection, inspect } from './inspection.ts';
import type { Layer } from './layer.ts';

export interface Overheard {
  /** The message as its sender wrote it. */
  message: Layer;
  /** `clear` needs no secret. */
  state: 'clear' | 'opened' | 'shut';
  /** What the eavesdropper made of the wire; `null` if it is shut. */
  read: Layer | null;
}

/** Reads a `real` run from its wire bytes and `secrets` alone, and says of each message whether that revealed it. */
export function eavesdrop(trace: Trace, secrets: Secret[]): Overheard[] {
  const heard = new Map<number, Layer[]>();
  for (const layer of new Inspection(trace, secrets).messages()) {
    if (layer.protection !== 'shut' && layer.protection !== 'sized')
      heard.set(layer.packet, [...(heard.get(layer.packet) ?? []), layer]);
  }
  return inspect(trace)
    .messages()
    .map((message) => {
      const read = heard.get(message.packet)?.find(({ bytes }) => equalBytes(bytes, message.bytes)) ?? null;
      return { message, read, state: !read ? 'shut' : read.protection === 'opened' ? 'opened' : 'clear' };
    });
}
