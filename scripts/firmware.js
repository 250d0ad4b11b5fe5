// Builds the firmware alone, or with `lint` runs rustfmt and Clippy on it.

import { cargoForChip, cargoForPacker, provideFirmware, QEMU_CHIP, requireFirmwareRust } from './lib/firmware.js';
import { FIRMWARE, GENERATED_FIRMWARE } from './lib/places.js';
import { main, run, SetupError, say } from './lib/shell.js';

function lint() {
  const env = requireFirmwareRust();
  const strictly = ['clippy', '--', '--deny', 'warnings'];
  run('cargo', ['fmt', '--check', '--package', 'lab-firmware', '--package', 'lab-packer'], { cwd: FIRMWARE, env });
  // The other chip's source differs only in its name and its pins.
  cargoForChip(env, QEMU_CHIP, strictly);
  cargoForPacker(env, strictly);
}

await main(() => {
  const task = process.argv.slice(2).join(' ');
  if (task === 'lint') return lint();
  if (task) throw new SetupError('Usage: npm run firmware [-- lint]');
  provideFirmware({ fromSource: true });
  say(`The images are in ${GENERATED_FIRMWARE}.`);
});
