import { wrap } from 'comlink';
import { module } from './browser.ts';
import type { VirtualBoardWorker } from './virtual-board-worker.ts';

export interface VirtualBoard {
  /** Takes bytes from the serial line, and gives all that the board has sent since the last call. */
  receive(bytes: Uint8Array): Promise<Uint8Array>;
  stop(): void;
}

/** The firmware's logic in a worker of its own. */
export async function startVirtualBoard(): Promise<VirtualBoard> {
  const compiled = await module();
  const worker = new Worker(new URL('./virtual-board-worker.ts', import.meta.url), { type: 'module' });
  const board = wrap<VirtualBoardWorker>(worker);
  await new Promise((resolve, reject) => {
    worker.addEventListener('error', () => reject(new Error('The virtual board could not be loaded.')));
    board.start(compiled).then(resolve, reject);
  });
  return { receive: (bytes) => board.receive(bytes), stop: () => worker.terminate() };
}
