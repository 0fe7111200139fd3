/** Where the local cloud is stored. */
export function dataFolder(given: string | undefined): string {
  return given ?? (process.env.SLIPWAY_DATA || '.slipway');
}
