import { setUp } from './lib/setup.js';
import { main } from './lib/shell.js';

await main(async () => {
  await setUp();
  process.argv.splice(2, 0, 'serve');
  await import(new URL('../dist/cli.js', import.meta.url).href);
});
