// Boards for the page to find: the firmware in QEMU, and stand-ins for chips, each on a cable that a test can pull.

import { type ChildProcessByStdio, spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import { build } from 'rolldown';
import { type Frame, FrameDecoder } from '../../../packages/serial/src/frame.ts';
import { BOOT_LOG } from '../../../packages/serial/src/testing/fake-chip.ts';
import type { Device } from '../../../packages/serial/src/testing/fake-port.ts';
import { GENERATED_FIRMWARE } from '../../../scripts/lib/places.js';
import { test as base } from '../lab.ts';

const QEMU = 'qemu-system-riscv32';
const ELF = join(GENERATED_FIRMWARE, 'qemu.elf');
const MACHINE =
  '-M virt -cpu rv32,a=false,f=false,d=false -bios none -nic none -display none -monitor none -serial stdio -icount shift=0';

export class Cable {
  device: Device = { receive() {} };
  /** Sees each request first, and gives whether it reaches the device. */
  intercept: (request: Frame) => boolean = () => true;
  private readonly decoder = new FrameDecoder();
  private pending: number[] = [];

  constructor(
    private readonly page: Page,
    private readonly id: number,
  ) {}

  plug = () => this.page.evaluate((id) => cables.plug(id), this.id);
  unplug = () => this.page.evaluate((id) => cables.unplug(id), this.id);

  send = (bytes: Uint8Array): void => {
    if (this.pending.length === 0) setImmediate(() => this.flush());
    this.pending = [...this.pending, ...bytes];
  };

  receive(bytes: Uint8Array): void {
    if (this.decoder.push(bytes).every((frame) => !frame || this.intercept(frame))) this.device.receive(bytes);
  }

  private flush(): void {
    const delivery = [this.id, this.pending.splice(0)] as const;
    // The page may have closed at the end of its test.
    this.page.evaluate(([id, bytes]) => cables.deliver(id, bytes), delivery).catch(() => {});
  }
}

/** It starts with the first byte that it gets, as a board restarts when its port is opened. */
export class Qemu implements Device {
  private process: ChildProcessByStdio<Writable, Readable, null> | null = null;

  constructor(private readonly cable: Cable) {}

  receive(bytes: Uint8Array): void {
    if (this.process) this.process.stdin.write(bytes);
    else this.restart();
  }

  restart(): void {
    this.stop();
    this.cable.send(Buffer.from(BOOT_LOG));
    this.process = spawn(QEMU, [...MACHINE.split(' '), '-kernel', ELF], { stdio: ['pipe', 'pipe', 'inherit'] });
    this.process.stdout.on('data', this.cable.send);
  }

  stop(): void {
    this.process?.stdout.off('data', this.cable.send);
    this.process?.kill('SIGKILL');
    this.process = null;
  }
}

interface Workshop {
  /** The port that the user will choose next. */
  cable(): Promise<Cable>;
  qemu(cable: Cable): Qemu;
}

export const test = base.extend<{ workshop: Workshop }>({
  async workshop({ page, lab }, use) {
    const all: Cable[] = [];
    const emulators: Qemu[] = [];
    await page.exposeFunction('toDevice', (id: number, message: Parameters<typeof toDevice>[1]) => {
      if ('bytes' in message) all[id]?.receive(Uint8Array.from(message.bytes));
      else all[id]?.device.signals?.(message.signals);
    });
    const input = fileURLToPath(new URL('in-page.ts', import.meta.url));
    await page.evaluate((await build({ input, write: false, output: { format: 'iife' } })).output[0].code);
    await lab.show('Board');
    await use({
      async cable() {
        const cable = new Cable(page, all.length);
        all.push(cable);
        await cable.plug();
        return cable;
      },
      qemu(cable) {
        const isMissing = !existsSync(ELF) || !!spawnSync(QEMU, ['--version']).error;
        const reason = `This test needs ${QEMU}, and the firmware that "npm run setup" provides.`;
        if (isMissing && process.env.CI) throw new Error(reason);
        base.skip(isMissing, reason);
        const emulator = new Qemu(cable);
        emulators.push(emulator);
        return emulator;
      },
    });
    for (const emulator of emulators) emulator.stop();
  },
});
