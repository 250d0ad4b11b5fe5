export { pcapng } from './pcapng.ts';
export { qlog } from './qlog.ts';
