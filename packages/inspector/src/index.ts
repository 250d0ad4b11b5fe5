export { type EcqvParty, type EcqvSession, followEcqv } from './ecqv.ts';
export { followQupkiot, type QupkiotSession, type QupkiotVariant } from './qupkiot.ts';
