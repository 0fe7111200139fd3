apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeInstanceGroup
metadata:
  name: web
spec:
  zone: us-central1-a
  instances:
    - name: web-1
    - name: web-2
  namedPort:
    - name: http
      port: 8080
