apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeNetwork
metadata:
  name: platform
spec:
  autoCreateSubnetworks: false
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeSubnetwork
metadata:
  name: platform-nodes
spec:
  region: us-central1
  ipCidrRange: 10.20.0.0/22
  privateIpGoogleAccess: true
  networkRef:
    name: platform
  secondaryIpRange:
    - rangeName: pods
      ipCidrRange: 10.24.0.0/16
    - rangeName: services
      ipCidrRange: 10.25.0.0/20
