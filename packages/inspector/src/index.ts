export { printable } from './bytes.ts';
export type { Session } from './context.ts';
export { eavesdrop, type Overheard } from './eavesdrop.ts';
export { type BytePurpose, type Field, findTrail, leavesOf, pathOf, stepsOf, trailAt } from './field.ts';
export { Inspection, inspect, inspectWithoutKeys, layersIn } from './inspection.ts';
export { type Layer, type Portion, type Protection, packetsOf } from './layer.ts';
export { locate, type Place, placeOf, type Scope, sizeOf } from './locate.ts';
export type { KeyNode } from './schedule.ts';
export { classicalKeys, longTermKeys } from './secrets.ts';
