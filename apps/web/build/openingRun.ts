import { join } from 'node:path';
import { type Plugin, runnerImport } from 'vite';

const ID = 'virtual:opening-run';

/** Traces the opening example with the engine that is being bundled, so that its diagram need not wait for the module. */
export function openingRun(): Plugin {
  let root = '';
  return {
    name: 'opening-run',
    configResolved(config) {
      root = config.root;
    },
    resolveId: (id) => (id === ID ? `\0${ID}` : null),
    async load(id) {
      if (id !== `\0${ID}`) return null;
      // Through Vite, since Node cannot import the packages' TypeScript.
      const { module } = await runnerImport<typeof import('./traceExample.ts')>(join(root, 'build/traceExample.ts'));
      const { run, trace } = await module.traceOpeningExample();
      const parsed = (value: object) => `...JSON.parse(${JSON.stringify(JSON.stringify(value))})`;
      const rows = `Float64Array.of(${run.rows.join()})`;
      const bytes = `Uint8Array.from(atob('${Buffer.from(trace.bytes).toString('base64')}'), (c) => c.charCodeAt(0))`;
      return `export default {
        run: { ${parsed({ ...run, rows: null })}, rows: ${rows} },
        trace: { ${parsed({ ...trace, bytes: null })}, bytes: ${bytes} },
      };`;
    },
  };
}
