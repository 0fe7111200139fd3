export const MAX_BODY_BYTES = 8 * 2 ** 20;

/** A snapshot travels as base64, so this holds a file of 192 MiB. */
export const MAX_SNAPSHOT_BODY_BYTES = 256 * 2 ** 20;
