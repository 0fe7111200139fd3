# An edge cluster whose control plane runs on three machines at the site.
apiVersion: edgecontainer.cnrm.cloud.google.com/v1beta1
kind: EdgeContainerCluster
metadata:
  name: store
  labels:
    team: retail
spec:
  projectRef:
    external: demo-project
  location: us-central1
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
  controlPlane:
    local:
      nodeLocation: us-central1-edge-customer-a
      nodeCount: 3
  externalLoadBalancerIpv4AddressPools: [10.100.0.0/28]
  maintenancePolicy:
    window:
      recurringWindow:
        window:
          startTime: 2026-01-03T02:00:00Z
          endTime: 2026-01-03T08:00:00Z
        recurrence: FREQ=WEEKLY;BYDAY=SA
