/** Every REST reply of a Slipway server has this as its `Server` header, so that a client can tell it from Google. */
export const SLIPWAY_SERVER = 'slipway';
