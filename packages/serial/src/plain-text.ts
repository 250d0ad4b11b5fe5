import { KIND } from './frame.ts';

const LONGEST_LINE = 400;
const NEW_LINE = 0x0a;
// biome-ignore lint/suspicious/noControlCharactersInRegex: ESP-IDF colours its log with these
const UNPRINTABLE = /\x1b\[[\d;]*m|[^\t -~]/g;

/** Picks out the text between frames: the ROM's boot log, or whatever another firmware prints. */
export class PlainText {
  private line = '';
  private sinceZero = 0;
  private inFrame = false;

  /** The lines that these bytes complete. */
  push(bytes: Uint8Array): string[] {
    const lines: string[] = [];
    for (const byte of bytes) {
      this.sinceZero = byte === 0 ? 0 : this.sinceZero + 1;
      // A frame's second byte is its kind, which from a board is never ASCII.
      if (this.sinceZero === 2 && byte >= KIND.reply && byte <= KIND.started) [this.inFrame, this.line] = [true, ''];
      if (byte === 0) this.inFrame = false;
      if (this.inFrame) continue;
      this.line += String.fromCharCode(byte);
      if (byte !== 0 && byte !== NEW_LINE && this.line.length < LONGEST_LINE) continue;
      const text = this.line.replace(UNPRINTABLE, '').trimEnd();
      if (text) lines.push(text);
      this.line = '';
    }
    return lines;
  }
}
