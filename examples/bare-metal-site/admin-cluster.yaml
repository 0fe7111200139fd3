# The cluster that installs and manages the site's other clusters.
apiVersion: gkeonprem.cnrm.slipway.dev/v1beta1
kind: BareMetalAdminCluster
metadata:
  name: plant-admin
spec:
  location: us-central1
  bareMetalVersion: 1.36.200-gke.118
  networkConfig:
    islandModeCidr:
      podAddressCidrBlocks: [192.168.0.0/16]
      serviceAddressCidrBlocks: [10.96.0.0/20]
  controlPlane:
    controlPlaneNodePoolConfig:
      nodePoolConfig:
        nodeConfigs:
          - nodeIp: 10.200.0.2
          - nodeIp: 10.200.0.3
          - nodeIp: 10.200.0.4
  loadBalancer:
    vipConfig:
      controlPlaneVip: 10.200.0.100
    portConfig:
      controlPlaneLoadBalancerPort: 443
  storage:
    lvpShareConfig:
      lvpConfig: { path: /mnt/localpv-share, storageClass: local-shared }
      sharedPathPvCount: 5
    lvpNodeMountsConfig: { path: /mnt/localpv-disk, storageClass: local-disks }
