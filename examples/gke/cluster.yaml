# A private, regional cluster whose nodes all come from the pools in node-pools.yaml.
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  name: platform
  annotations:
    cnrm.cloud.google.com/remove-default-node-pool: "true"
spec:
  location: us-central1
  initialNodeCount: 1
  releaseChannel:
    channel: REGULAR
  networkRef:
    name: platform
  subnetworkRef:
    name: platform-nodes
  ipAllocationPolicy:
    clusterSecondaryRangeName: pods
    servicesSecondaryRangeName: services
  privateClusterConfig:
    enablePrivateNodes: true
  masterAuthorizedNetworksConfig:
    cidrBlocks:
      - displayName: office
        cidrBlock: 203.0.113.0/24
  maintenancePolicy:
    dailyMaintenanceWindow:
      startTime: "03:00"
