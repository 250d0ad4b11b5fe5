import { createNodePool } from '@handshake-lab/engine/node';
import { countPoints, countRuns } from '@handshake-lab/scenario';
import type { Command } from '../command.ts';
import { loadScenario, naming, OVERRIDE_OPTIONS } from '../input.ts';
import { print } from '../output.ts';
import { BUNDLE } from '../places.ts';
import { counted } from '../terminal.ts';

export const check: Command = {
  name: 'check',
  operands: 'FILE',
  help: 'validates a scenario without running it',
  options: OVERRIDE_OPTIONS,
  async run(given) {
    const [file = ''] = given.operands;
    const scenario = await loadScenario(file, given);
    const pool = createNodePool(BUNDLE, 1);
    await naming(file, pool.check(scenario)).finally(() => pool.close());
    await print(
      `${file} is valid: ${counted(countPoints(scenario), 'point')}, ${counted(countRuns(scenario), 'run')}.\n`,
    );
  },
};
