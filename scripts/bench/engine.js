// The engine's benchmarks. Each gives lines of what was measured, the figure, and whether it meets its target.

import { ns3, ours, primitives } from './measure.js';

/** @typedef {[what: string, figure: string, met?: boolean]} Line */

const IDEAL = { device: 'ideal', server: 'ideal' };
const PLAIN = { profile: 'custom', delay: '50 ms', rate: '10 Mbit/s', mtu: 1600, overhead: 2 };

/** @param {import('./measure.js').Cost} cost */
const describe = ({ cpu, memory }) => `${cpu.toFixed(2)} CPU s, ${(memory / 2 ** 20).toFixed(0)} MiB`;

/** A run in which connections fail would be quick for the wrong reason. @param {object} scenario @param {number} connections */
function finishing(scenario, connections, workers = 1) {
  const cost = ours(scenario, workers);
  if (cost.finished < 0.95 * connections) throw new Error(`Only ${cost.finished} of ${connections} finished.`);
  return cost;
}

/** @param {number} devices */
function flights(devices) {
  const protocol = { type: 'flights', sizes: [1143, 5248, 80, 494] };
  const tcp = { profile: 'ns-3', mss: 1460, initialWindow: 10 };
  return finishing({ ...IDEAL, devices, protocol, tcp, link: PLAIN, traffic: { startSpread: '10 s' } }, devices);
}

/** @param {string} crypto @param {number} repeat */
function tls(crypto, repeat, workers = 1) {
  const protocol = { type: 'tls13', keyExchange: 'ml-kem-512', signature: 'falcon-512' };
  return finishing({ ...IDEAL, crypto, repeat, devices: 100, protocol, link: PLAIN }, 100 * repeat, workers);
}

/** CPU seconds for each further handshake, which leaves out start-up and the chain. @param {string} crypto @param {number} repeat */
function handshakeCost(crypto, repeat) {
  return (tls(crypto, 3 * repeat).cpu - tls(crypto, repeat).cpu) / (200 * repeat);
}

/** @type {Record<string, () => Line[]>} */
export const ENGINE_BENCHMARKS = {
  ns3() {
    const [own, peer] = [flights(10_000), ns3(10_000)];
    if (peer?.finished !== 10_000) return [['10,000 clients', `${describe(own)}; ns-3 needs c++ and libns3-dev`]];
    const ratio = peer.cpu / own.cpu;
    return [
      ['10,000 clients', describe(own)],
      ['The same in ns-3', describe(peer)],
      [
        'Times less CPU than ns-3 (target 15), in less memory',
        ratio.toFixed(1),
        ratio >= 15 && own.memory < peer.memory,
      ],
    ];
  },
  scale() {
    const [small, large] = [flights(10_000), flights(100_000)];
    const [time, memory] = [large.cpu / small.cpu, large.memory / small.memory];
    const figure = `${describe(large)}: ${time.toFixed(1)} and ${memory.toFixed(1)} times 10,000`;
    return [['100,000 clients (target 13 times, 1 GB)', figure, time <= 13 && memory <= 13 && large.memory < 1e9]];
  },
  thesis() {
    const flightsTwo = [1059, 2037, 1843, 2821, 5248, 15296, 25113];
    const sizes = flightsTwo.map((size, suite) => [
      suite < 2 ? 415 : 1143,
      size,
      80,
      suite === 3 || suite === 5 ? 478 : 494,
    ]);
    const scenario = {
      ...IDEAL,
      protocol: 'flights',
      link: { profile: 'nb-iot', cell: 'lena-nb' },
      tcp: { profile: 'ns-3', mss: 600, initialWindow: 1 },
      sweep: { devices: [5, 10, 15, 20], 'protocol.sizes': sizes },
    };
    const { cpu } = finishing(scenario, 7 * 50);
    return [["The thesis's 28 cells (target 1.5 s)", `${cpu.toFixed(2)} CPU s`, cpu < 1.5]];
  },
  tls() {
    const [sized, real] = [handshakeCost('sized', 100), handshakeCost('real', 2)];
    const bare = primitives();
    const overhead = real / bare;
    return [
      ['ML-KEM-512 and Falcon-512, sized (target 5,000)', `${(1 / sized).toFixed(0)} a CPU second`, 1 / sized >= 5000],
      [
        'The same, real (target 1.3 times its primitives)',
        `${(1 / real).toFixed(0)} a CPU second against ${(1 / bare).toFixed(0)}: ${overhead.toFixed(2)} times`,
        overhead <= 1.3,
      ],
    ];
  },
  dht() {
    return ['settled', 'joining'].map((start) => {
      const run = (/** @type {number} */ nodes) => {
        const protocol = { type: 'qupkiot', dht: { nodes, start } };
        return finishing({ ...IDEAL, crypto: 'sized', devices: nodes / 10, link: PLAIN, protocol }, nodes / 10);
      };
      const [small, large] = [run(1000), run(10_000)];
      const figure = `${describe(large)}: ${(large.cpu / small.cpu).toFixed(1)} times 1,000`;
      return [`10,000 DHT nodes, ${start} (target 20 times)`, figure, large.cpu <= 20 * small.cpu];
    });
  },
  workers() {
    const speedUp = tls('real', 20, 1).wall / tls('real', 20, 2).wall;
    return [['Two workers against one (target 1.7)', speedUp.toFixed(2), speedUp >= 1.7]];
  },
};
