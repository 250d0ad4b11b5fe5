export { followQupkiot, type QupkiotSession, type QupkiotVariant } from './qupkiot.ts';
