/** How long GKE takes, in seconds. */
export const SECONDS = {
  configureCluster: 20,
  deployCluster: 120,
  checkCluster: 40,
  deleteCluster: 150,
  updateCluster: 30,
  upgradeControlPlane: 300,
  createNodes: 30,
  startNodes: 90,
  deletePool: 60,
  updatePool: 10,
  replaceNodes: 300,
};
