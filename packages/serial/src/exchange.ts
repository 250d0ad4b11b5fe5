// One request until its answer: when to send it again, and when to give up. See docs/serial-protocol.md.

import { BoardError } from './errors.ts';
import { encodeFrame, type Frame, KIND } from './frame.ts';
import { BAUD_RATE } from './port.ts';

/** In milliseconds. */
export interface Patience {
  /** The silence after which a request that was not acknowledged, or whose answer was damaged, goes again. */
  silence: number;
  answer: number;
  helloInterval: number;
  hello: number;
}

const MOST_SENDS = 3;
/** A start bit, eight of data and a stop bit. */
const MILLISECONDS_A_BYTE = 10_000 / BAUD_RATE;

export class Exchange {
  /** A reply or an error. */
  readonly answer: Promise<Frame>;
  private resolve: (frame: Frame) => void = () => {};
  private reject: (error: Error) => void = () => {};
  private readonly line: Uint8Array;
  private readonly isHello: boolean;
  private sends = 0;
  /** Since the last send. */
  private state: 'sent' | 'working' | 'damaged' = 'sent';
  private hasArrived = false;
  private again: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly request: Frame,
    private readonly write: (bytes: Uint8Array) => void,
    private readonly patience: Patience,
  ) {
    this.line = encodeFrame(request);
    this.isHello = request.kind === KIND.hello;
    const limit = this.isHello ? patience.hello : patience.answer;
    const deadline = setTimeout(() => this.giveUp(), limit);
    this.answer = new Promise<Frame>((resolve, reject) => {
      [this.resolve, this.reject] = [resolve, reject];
    }).finally(() => {
      clearTimeout(deadline);
      clearTimeout(this.again);
    });
  }

  send(): void {
    this.sends++;
    this.state = 'sent';
    this.wait(
      this.isHello ? this.patience.helloInterval : this.patience.silence + this.line.length * MILLISECONDS_A_BYTE,
    );
    this.write(this.line);
  }

  /** Takes what one read of the line held. `null` is damage. */
  hear(frames: (Frame | null)[], isMidFrame: boolean): void {
    for (const frame of frames) {
      if (!frame) this.state = 'damaged';
      else if (frame.kind === KIND.started && !this.isHello) this.fail(new BoardError('reset', 'The board was reset.'));
      else if (frame.sequence !== this.request.sequence) continue;
      else if (frame.kind === KIND.working) [this.state, this.hasArrived] = ['working', true];
      else if (frame.kind === KIND.reply || frame.kind === KIND.error) this.resolve(frame);
    }
    // Another firmware may never fall silent, so hello keeps its own beat.
    if (this.isHello) return;
    if (this.state === 'working' && !isMidFrame) clearTimeout(this.again);
    else this.wait(this.patience.silence);
  }

  fail(error: Error): void {
    this.reject(error);
  }

  private wait(milliseconds: number): void {
    clearTimeout(this.again);
    this.again = setTimeout(() => {
      if (this.isHello || this.sends < MOST_SENDS) this.send();
      // The damage may have been to a log line, and then the board is still computing and deaf.
      else if (!this.hasArrived || this.state !== 'sent') this.giveUp();
    }, milliseconds);
  }

  private giveUp(): void {
    this.fail(
      this.state === 'damaged' && !this.isHello
        ? new BoardError('garbled', 'The board’s answers arrive damaged. Try another cable or port.')
        : new BoardError('silent', 'The board does not answer.'),
    );
  }
}
