# Two nodes in each of the region's three zones.
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: services
spec:
  location: us-central1
  clusterRef:
    name: platform
  nodeCount: 2
  nodeConfig:
    machineType: e2-standard-4
  upgradeSettings:
    maxSurge: 2
    maxUnavailable: 0
---
# It has no nodeCount, so its size is left to the autoscaler.
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: batch
spec:
  location: us-central1
  clusterRef:
    name: platform
  autoscaling:
    totalMinNodeCount: 0
    totalMaxNodeCount: 12
  nodeConfig:
    machineType: n2-standard-8
    spot: true
    taint:
      - key: workload
        value: batch
        effect: NO_SCHEDULE
