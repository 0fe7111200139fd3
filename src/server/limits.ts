export const MAX_BODY_BYTES = 8 * 2 ** 20;
