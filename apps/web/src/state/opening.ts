import type { TracedRun } from '@handshake-lab/engine';
import type { Scenario } from '@handshake-lab/scenario';
import { OPENING_EXAMPLE, shippedScenario } from './examples.ts';

export const isOpening = (scenario: Scenario) => scenario.text === shippedScenario(OPENING_EXAMPLE);

/** The opening example's run, which the same engine traced when the page was built: see `build/openingRun.ts`. */
export const openingRun = async (): Promise<TracedRun> => (await import('virtual:opening-run')).default;
