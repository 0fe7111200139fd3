export { type ApplyOptions, apply, FailedObjectsError, type ObjectResult, plan } from './apply-objects.ts';
export type * from './generated/kinds.ts';
export { type ClientOptions, type Slipway, type SlipwayOptions, startSlipway } from './start-slipway.ts';
