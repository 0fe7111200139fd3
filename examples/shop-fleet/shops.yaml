# Upgrades on Tuesday nights.
apiVersion: edgecontainer.cnrm.cloud.google.com/v1beta1
kind: EdgeContainerCluster
metadata:
  name: leeds
spec:
  location: europe-west2
  fleet:
    projectRef:
      external: projects/123456789012
  authorization:
    adminUsers:
      usernameRef:
        external: admin@example.com
  networking:
    clusterIpv4CidrBlocks: [10.0.0.0/16]
    servicesIpv4CidrBlocks: [10.1.0.0/16]
  releaseChannel: REGULAR
  maintenancePolicy:
    window:
      recurringWindow:
        window:
          startTime: 2026-01-06T00:00:00Z
          endTime: 2026-01-06T06:00:00Z
        recurrence: FREQ=WEEKLY;BYDAY=TU
---
apiVersion: edgecontainer.cnrm.cloud.google.com/v1beta1
kind: EdgeContainerNodePool
metadata:
  name: leeds-tills
spec:
  location: europe-west2
  clusterRef:
    name: leeds
  nodeLocation: europe-west2-edge-leeds
  nodeCount: 2
  machineFilter: ${LEEDS_MACHINES?}
---
# The same, but not during the holiday freeze.
apiVersion: edgecontainer.cnrm.cloud.google.com/v1beta1
kind: EdgeContainerCluster
metadata:
  name: york
spec:
  location: europe-west2
  fleet:
    projectRef:
      external: projects/123456789012
  authorization:
    adminUsers:
      usernameRef:
        external: admin@example.com
  networking:
    clusterIpv4CidrBlocks: [10.0.0.0/16]
    servicesIpv4CidrBlocks: [10.1.0.0/16]
  releaseChannel: REGULAR
  maintenancePolicy:
    window:
      recurringWindow:
        window:
          startTime: 2026-01-06T00:00:00Z
          endTime: 2026-01-06T06:00:00Z
        recurrence: FREQ=WEEKLY;BYDAY=TU
    maintenanceExclusions:
      - id: holidays
        window:
          startTime: 2026-01-01T00:00:00Z
          endTime: ${FREEZE_END?}
---
apiVersion: edgecontainer.cnrm.cloud.google.com/v1beta1
kind: EdgeContainerNodePool
metadata:
  name: york-tills
spec:
  location: europe-west2
  clusterRef:
    name: york
  nodeLocation: europe-west2-edge-york
  nodeCount: 2
