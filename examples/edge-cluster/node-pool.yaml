# Three workers. The zone has twelve machines: ask for ten, and the apply says why they don't fit.
apiVersion: edgecontainer.cnrm.cloud.google.com/v1beta1
kind: EdgeContainerNodePool
metadata:
  name: workers
spec:
  projectRef:
    external: demo-project
  location: us-central1
  clusterRef:
    name: store
  nodeLocation: us-central1-edge-customer-a
  nodeCount: 3
  nodeConfig:
    labels:
      workload: checkout
