import { expose } from 'comlink';
import { runner } from './runner.ts';

expose(runner);
