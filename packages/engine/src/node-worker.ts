import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { runner } from './runner.ts';

if (parentPort) expose(runner, nodeEndpoint(parentPort));
