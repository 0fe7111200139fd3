/** Each type of disk, with the size in GB of a blank one that names none. */
export const DISK_TYPES: Record<string, number> = {
  'hyperdisk-balanced': 100,
  'hyperdisk-balanced-high-availability': 100,
  'hyperdisk-extreme': 1000,
  'hyperdisk-ml': 100,
  'hyperdisk-throughput': 2048,
  'local-ssd': 375,
  'pd-balanced': 100,
  'pd-extreme': 1000,
  'pd-ssd': 100,
  'pd-standard': 500,
};
