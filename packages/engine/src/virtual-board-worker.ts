import { expose } from 'comlink';
import { initSync, VirtualBoard } from '../generated/engine.js';

const SEED_BYTES = 32;

let board: VirtualBoard | undefined;

const virtualBoard = {
  start(module: WebAssembly.Module): void {
    initSync({ module });
    board = new VirtualBoard(crypto.getRandomValues(new Uint8Array(SEED_BYTES)));
  },
  receive: (bytes: Uint8Array): Uint8Array => board?.receive(bytes) ?? new Uint8Array(),
};

export type VirtualBoardWorker = typeof virtualBoard;

expose(virtualBoard);
