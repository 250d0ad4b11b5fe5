import type { BoardError } from './errors.ts';

/** Bytes to and from a board, whether over a cable or in a worker. */
export interface Line {
  /** Never fails: a line that has gone says so to its listener. */
  write(bytes: Uint8Array): void;
  close(): Promise<void>;
}

export interface LineListener {
  receive(bytes: Uint8Array): void;
  /** Some bytes were lost, and the line goes on. */
  damaged(reason: string): void;
  lost(error: BoardError): void;
}

export type OpenLine = (listener: LineListener) => Promise<Line>;
