import { parseArgs } from 'node:util';
import { installPeers } from './lib/peers.js';
import { setUp } from './lib/setup.js';
import { main, say } from './lib/shell.js';

await main(async () => {
  const flag = { type: /** @type {const} */ ('boolean') };
  const { values } = parseArgs({ options: { quick: flag, 'from-source': flag, 'no-page': flag, peers: flag } });
  if (values.peers) installPeers();
  await setUp({ quick: values.quick, fromSource: values['from-source'], page: !values['no-page'] });
  say('Ready. Try: npx handshake-lab --help');
});
