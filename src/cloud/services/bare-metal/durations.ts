/** Google gives a figure only for a cluster's creation, of 15 minutes or more. The rest are in proportion. */
export const SECONDS = {
  preflight: 60,
  configure: 120,
  deployCluster: 660,
  deployPool: 180,
  healthCheck: 60,
  update: 60,
  upgradeNode: 600,
  drain: 120,
  delete: 300,
  /** Enrolling and unenrolling touch no machine. */
  register: 30,
};
