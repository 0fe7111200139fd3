# Four general workers, upgraded two at a time.
apiVersion: gkeonprem.cnrm.slipway.dev/v1beta1
kind: BareMetalNodePool
metadata:
  name: general
spec:
  location: us-central1
  clusterRef:
    name: plant
  nodePoolConfig:
    nodeConfigs:
      - nodeIp: 10.200.1.10
      - nodeIp: 10.200.1.11
      - nodeIp: 10.200.1.12
      - nodeIp: 10.200.1.13
  upgradePolicy:
    parallelUpgradeConfig:
      concurrentNodes: 2
      minimumAvailableNodes: 2
---
# Two machines kept for the cameras that inspect each line.
apiVersion: gkeonprem.cnrm.slipway.dev/v1beta1
kind: BareMetalNodePool
metadata:
  name: inspection
spec:
  location: us-central1
  clusterRef:
    name: plant
  nodePoolConfig:
    labels:
      workload: inspection
    taints:
      - { key: workload, value: inspection, effect: NO_SCHEDULE }
    nodeConfigs:
      - nodeIp: 10.200.1.20
        labels: { line: east }
      - nodeIp: 10.200.1.21
        labels: { line: west }
