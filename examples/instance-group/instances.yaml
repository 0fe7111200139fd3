apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeInstanceTemplate
metadata:
  name: web
spec:
  machineType: e2-small
  tags: [web]
  disk:
    - boot: true
      sourceImageRef:
        external: debian-cloud/debian-12
  networkInterface:
    - subnetworkRef:
        name: shop-web
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeInstance
metadata:
  name: web-1
spec:
  zone: us-central1-a
  instanceTemplateRef:
    name: web
---
# What an instance states itself wins over its template.
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeInstance
metadata:
  name: web-2
  annotations:
    # Lets apply stop it for a moment when its machine type changes.
    cnrm.cloud.google.com/allow-stopping-for-update: "true"
spec:
  zone: us-central1-a
  machineType: e2-medium
  instanceTemplateRef:
    name: web
