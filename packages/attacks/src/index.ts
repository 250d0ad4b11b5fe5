export type { Accepted, Change } from './evidence.ts';
export type { Overheard } from './recording.ts';
export { type AttackedRun, judgeAttack, type Verdict } from './verdict.ts';
