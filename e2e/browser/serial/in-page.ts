// Takes the place of `navigator.serial`, so that the browser is never granted a port of the machine.

import { FakePort } from '../../../packages/serial/src/testing/fake-port.ts';

declare global {
  function toDevice(cable: number, message: { bytes: number[] } | { signals: SerialOutputSignals }): Promise<void>;
  var cables: typeof sockets;
}

const ports = new Map<number, FakePort>();
const listeners: ((event: { target: FakePort }) => void)[] = [];
let newest: FakePort | undefined;

const sockets = {
  plug(cable: number): void {
    const wasKnown = ports.has(cable);
    const target = new FakePort({
      receive: (bytes) => void toDevice(cable, { bytes: [...bytes] }),
      signals: (signals) => void toDevice(cable, { signals }),
    });
    ports.set(cable, target);
    newest = target;
    // A browser announces only those ports that the user has chosen before.
    if (wasKnown) for (const listener of listeners) listener({ target });
  },
  unplug: (cable: number) => ports.get(cable)?.unplug(),
  deliver(cable: number, bytes: number[]): void {
    for (let at = 0; at < bytes.length; at += 64) ports.get(cable)?.deliver(Uint8Array.from(bytes.slice(at, at + 64)));
  },
};

globalThis.cables = sockets;
Object.defineProperty(navigator, 'serial', {
  value: {
    requestPort: async () => newest ?? Promise.reject(new DOMException('No port selected.', 'NotFoundError')),
    addEventListener: (_: 'connect', listener: (typeof listeners)[number]) => listeners.push(listener),
  },
});
