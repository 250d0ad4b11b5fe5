import { copyFirmware } from './lib/firmware.js';
import { copyModule } from './lib/module.js';
import { GENERATED_ENGINE, GENERATED_FIRMWARE, PREBUILT, PREBUILT_FIRMWARE } from './lib/places.js';
import { setUp } from './lib/setup.js';
import { main, say } from './lib/shell.js';
import { stampOf } from './lib/stamp.js';

await main(async () => {
  await setUp({ fromSource: true });
  copyModule(GENERATED_ENGINE, PREBUILT, stampOf(GENERATED_ENGINE) ?? '');
  copyFirmware(GENERATED_FIRMWARE, PREBUILT_FIRMWARE, stampOf(GENERATED_FIRMWARE) ?? '');
  say('Refreshed wasm/prebuilt. Commit it.');
});
