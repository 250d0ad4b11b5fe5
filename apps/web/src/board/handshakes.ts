import { applyProfile, profileText, setSetting, settingsOf } from '@handshake-lab/scenario';
import { findSetting } from '../run/describe.ts';
import { shippedScenario } from '../state/examples.ts';
import { openScenario, showPage, useWorkspace } from '../state/workspace.ts';
import { allBenches } from './benches.ts';
import { runWithBoards, takesPart, useLoop } from './loop.ts';
import { nearestProfile } from './profile.ts';

export const HANDSHAKES = {
  'TLS 1.3 with ML-KEM': 'examples/board-tls.yaml',
  'MQTT with ECDHE-PSK': 'examples/board-mqtt.yaml',
  'ECQV key management': 'examples/board-ecqv.yaml',
};

export type Handshake = keyof typeof HANDSHAKES;

/** Opens a handshake's scenario with a device for each board, and runs it. A board's profile that is in use stays. */
export function runHandshake(handshake: Handshake): void {
  if (useLoop.getState().controller) return;
  const benches = allBenches().filter(takesPart);
  const { scenario } = useWorkspace.getState();
  let text = shippedScenario(HANDSHAKES[handshake]);
  if (benches.length > 1) text = setSetting(text, 'devices', String(benches.length));
  text = findSetting(settingsOf(scenario), 'device.costsBasis')?.value
    ? applyProfile(text, profileText(scenario, 'device')).text
    : setSetting(text, 'device.profile', nearestProfile(benches[0]?.hello.chip ?? ''));
  openScenario(text);
  showPage('board');
  void runWithBoards();
}
