# The cluster that runs the plant's workloads, with MetalLB on two machines of its own.
apiVersion: gkeonprem.cnrm.slipway.dev/v1beta1
kind: BareMetalCluster
metadata:
  name: plant
spec:
  location: us-central1
  description: Plant floor
  adminClusterRef:
    name: plant-admin
  bareMetalVersion: 1.35.600-gke.141
  upgradePolicy:
    policy: CONCURRENT
  networkConfig:
    islandModeCidr:
      podAddressCidrBlocks: [192.168.0.0/16]
      serviceAddressCidrBlocks: [10.96.0.0/20]
  controlPlane:
    controlPlaneNodePoolConfig:
      nodePoolConfig:
        nodeConfigs:
          - nodeIp: 10.200.1.2
          - nodeIp: 10.200.1.3
          - nodeIp: 10.200.1.4
  loadBalancer:
    vipConfig:
      controlPlaneVip: 10.200.1.100
      ingressVip: 10.200.1.112
    portConfig:
      controlPlaneLoadBalancerPort: 443
    metalLbConfig:
      addressPools:
        - pool: services
          addresses: [10.200.1.112/28]
      loadBalancerNodePoolConfig:
        nodePoolConfig:
          nodeConfigs:
            - nodeIp: 10.200.1.5
            - nodeIp: 10.200.1.6
  storage:
    lvpShareConfig:
      lvpConfig: { path: /mnt/localpv-share, storageClass: local-shared }
      sharedPathPvCount: 5
    lvpNodeMountsConfig: { path: /mnt/localpv-disk, storageClass: local-disks }
  securityConfig:
    authorization:
      adminUsers:
        - username: ops@example.com
