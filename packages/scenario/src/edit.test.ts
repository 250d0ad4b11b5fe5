import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  applyProfile,
  profileText,
  requireScenario,
  setSetting,
  setSweep,
  singleRunText,
  sweepPoint,
} from './index.ts';

const TEXT = `# A meter
repeat: 10      # enough
link: satellite # far away
protocol:
    type: tls13
    # The costly part
    signature: falcon-512
tcp: { mss: 536, nagle: false }

sweep:
  devices:
    - 1
    - 2
# The end
`;

const values = (text: string, point = 0) => sweepPoint(requireScenario(text), point).values;

test.each<[string, string | null, string, string]>([
  ['repeat', '3', 'repeat: 10 ', 'repeat: 3 '],
  ['repeat', null, 'repeat: 10      # enough\n', ''],
  ['link.profile', 'wifi', 'satellite', 'wifi'],
  ['link.loss', '5%', 'satellite', '{ profile: satellite, loss: 5% }'],
  ['link.drop', '[1,2]', 'satellite', '{ profile: satellite, drop: [1, 2] }'],
  ['protocol.mutual', 'true', 'falcon-512\n', 'falcon-512\n    mutual: true\n'],
  ['tcp.mss', null, 'mss: 536, ', ''],
  ['tcp.nagle', null, ', nagle: false', ''],
  ['traffic.request', '1 kB', 'false }\n', 'false }\ntraffic:\n  request: 1 kB\n'],
  ['name', '[a]: #b', 'false }\n', 'false }\nname: "[a]: #b"\n'],
  ['link.loss', null, '', ''],
  [
    'protocol.type',
    'flights',
    'tls13\n    # The costly part\n    signature: falcon-512',
    'flights\n    # The costly part',
  ],
])('setting %s to %j changes nothing else', (path, typed, before, after) => {
  expect(setSetting(TEXT, path, typed)).toBe(TEXT.replace(before, after));
});

test('axes are changed, added and removed', () => {
  expect(setSweep(TEXT, 'devices', ['5', '6'])).toContain('sweep:\n  devices: [5, 6]\n# The end');
  expect(setSweep(TEXT, 'link.loss', ['0%', '1%'])).toContain('    - 2\n  link.loss: [0%, 1%]\n');
  expect(setSweep(TEXT, 'devices', null)).toContain('false }\n\n# The end');
});

test('after any edits the text says what was set last', () => {
  const starts = [
    TEXT.replace(/sweep:[^#]*/, ''),
    TEXT.replace(/sweep:[^#]*/, '').replaceAll('\n', '\r\n'),
    '{\n  "protocol": {"type": "tls13"},\n  "link": {}\n}',
    'protocol: tls13\nlink.loss: 1%\ntcp:\ntraffic:  # none yet',
    'protocol: tls13\nserver: &both { profile: esp32 }\ndevice: *both\nname: |\n  two\n  lines\nlink:\n  drop:\n  - 4\n',
  ];
  const edits = fc.constantFrom<[string, string, unknown]>(
    ['devices', '3', 3],
    ['name', 'a, b: c', 'a, b: c'],
    ['link.profile', 'satellite', 'satellite'],
    ['link.loss', '2%', 0.02],
    ['link.drop', '[1, 2]', [1, 2]],
    ['tcp.profile', 'lwip', 'lwip'],
    ['tcp.mss', '900', 900],
    ['traffic.request', '1 kB', 1000],
    ['device.profile', 'ideal', 'ideal'],
    ['device.costs.x25519.agree', '2 ms', 0.002],
    ['protocol.mutual', 'true', true],
  );
  const holds = fc.property(fc.constantFrom(...starts), fc.array(fc.tuple(edits, fc.boolean())), (start, steps) => {
    const written = (text: string) =>
      requireScenario(text)
        .assignments.map(({ path }) => path)
        .sort();
    const expected = new Set(written(start));
    let text = start;
    for (const [[path, typed, value], remove] of steps) {
      text = setSetting(text, path, remove ? null : typed);
      expected[remove ? 'delete' : 'add'](path);
      expect(written(text)).toEqual([...expected].sort());
      if (!remove) expect(values(text)[path]).toEqual(value);
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 100 });
});

test('a sweep point becomes a scenario of its own', () => {
  const text =
    'protocol: { mutual: true }\nsweep:\n  protocol: [flights, tls13]\n  path:\n    far: { link: satellite, link.loss: 1% }\n';
  for (const point of [0, 1]) {
    const single = singleRunText(requireScenario(text), point);
    expect(requireScenario(single).sweep).toEqual([]);
    expect(values(single)).toEqual(values(text, point));
  }
});

test('a saved profile loads into another scenario', () => {
  const profile = profileText(
    requireScenario('protocol: tls13\ndevice: { profile: nrf52840, costs.x25519.agree: 2 ms }'),
    'device',
  );
  const { text, problems } = applyProfile('protocol: flights\ndevice: { costs.x25519.keygen: 1 s }\n', profile);
  expect(problems).toEqual([]);
  expect(text).toBe('protocol: flights\ndevice: { profile: nrf52840, costs.x25519.agree: 2 ms }\n');
  expect(applyProfile(text, 'device:\n  profile: nrf52480')).toMatchObject({
    text,
    problems: [{ suggestion: 'nrf52840' }],
  });
  expect(applyProfile(text, 'devices: 3').problems).toHaveLength(1);
});
