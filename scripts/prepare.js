// npm runs this before it packs the project, for a tarball or an install from a git URL.

import { realpathSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { ROOT } from './lib/places.js';
import { setUp } from './lib/setup.js';
import { main } from './lib/shell.js';

// It also runs it for `npm install` and `npx` within the checkout, which should not start a build.
const caller = relative(ROOT, realpathSync(process.env.INIT_CWD ?? ROOT));
const withinCheckout = !caller.startsWith('..') && !isAbsolute(caller);
if (!withinCheckout || ['pack', 'publish'].includes(process.env.npm_command ?? '')) await main(setUp);
