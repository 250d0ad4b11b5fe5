import { BoardError, WrongVersion } from './errors.ts';
import { Exchange, type Patience } from './exchange.ts';
import { type Frame, FrameDecoder, KIND, MOST_PAYLOAD } from './frame.ts';
import type { Line, OpenLine } from './line.ts';
import type { Check, Hello, Measurement, Primitive } from './messages.ts';
import { readChecks, readHello, readMeasurement, readRefusal } from './messages.ts';
import { PlainText } from './plain-text.ts';

export const UART_PATIENCE: Patience = { silence: 1000, answer: 60_000, helloInterval: 500, hello: 5000 };
/** Nothing is lost on the way to a worker, and its `working` arrives only with the reply. */
export const VIRTUAL_PATIENCE: Patience = { silence: 60_000, answer: 60_000, helloInterval: 60_000, hello: 60_000 };

export interface BoardListener {
  /** A line for the console. */
  log(text: string): void;
  /** The lab's firmware has started. */
  started(): void;
  /** The line has gone for good. */
  lost(error: BoardError): void;
}

/** The host's side of the serial protocol. Requests may be made at any time, and go out one at a time. */
export class Board {
  private line: Line | null = null;
  private readonly decoder = new FrameDecoder();
  private readonly plainText = new PlainText();
  private sequence = 0;
  private exchange: Exchange | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private gone: BoardError | null = null;
  private mismatch: WrongVersion | null = null;

  private constructor(
    private readonly listener: BoardListener,
    private readonly patience: Patience,
  ) {}

  static async open(openLine: OpenLine, listener: BoardListener, patience = UART_PATIENCE): Promise<Board> {
    const board = new Board(listener, patience);
    board.line = await openLine({
      receive: (bytes) => board.receive(bytes),
      damaged(reason) {
        listener.log(`Line error: ${reason}`);
        board.exchange?.hear([null], true);
      },
      lost(error) {
        if (board.end(error)) listener.lost(error);
      },
    });
    return board;
  }

  async hello(): Promise<Hello> {
    const reply = await this.request(KIND.hello);
    this.mismatch = null;
    try {
      return readHello(reply);
    } catch (error) {
      if (error instanceof WrongVersion) this.mismatch = error;
      throw error;
    }
  }

  async selfTest(): Promise<Check[]> {
    return readChecks(await this.request(KIND.selfTest));
  }

  async measure({ algorithm, operation }: Primitive): Promise<Measurement> {
    const wanted = new TextEncoder().encode(JSON.stringify({ algorithm, operation }));
    return readMeasurement(await this.request(KIND.measure, wanted));
  }

  /** One step of a run, as the engine encoded it. */
  run(step: Uint8Array): Promise<Uint8Array> {
    return this.request(KIND.run, step);
  }

  async close(): Promise<void> {
    this.end(new BoardError('closed', 'The board was disconnected.'));
    await this.line?.close();
  }

  private request(kind: number, payload: Uint8Array = new Uint8Array()): Promise<Uint8Array> {
    const reply = this.queue.then(async () => {
      if (this.gone) throw this.gone;
      if (this.mismatch && kind !== KIND.hello) throw this.mismatch;
      if (payload.length > MOST_PAYLOAD) {
        throw new BoardError('refused', `A request of ${payload.length} bytes does not fit a frame.`);
      }
      this.sequence = (this.sequence + 1) % 256;
      const request = { kind, sequence: this.sequence, payload };
      const exchange = new Exchange(request, (bytes) => this.line?.write(bytes), this.patience);
      this.exchange = exchange;
      exchange.send();
      const answer = await exchange.answer.finally(() => {
        this.exchange = null;
      });
      if (answer.kind === KIND.error) throw readRefusal(answer.payload);
      return answer.payload;
    });
    this.queue = reply.catch(() => {});
    return reply;
  }

  private receive(bytes: Uint8Array): void {
    if (this.gone) return;
    for (const text of this.plainText.push(bytes)) this.listener.log(text);
    const frames = this.decoder.push(bytes);
    this.exchange?.hear(frames, this.decoder.isMidFrame);
    for (const frame of frames) if (frame) this.notice(frame);
  }

  private notice({ kind, payload }: Frame): void {
    if (kind === KIND.log) this.listener.log(new TextDecoder().decode(payload));
    if (kind === KIND.started) this.listener.started();
  }

  /** Gives whether this is what ended it. */
  private end(error: BoardError): boolean {
    if (this.gone) return false;
    this.gone = error;
    this.exchange?.fail(error);
    return true;
  }
}
