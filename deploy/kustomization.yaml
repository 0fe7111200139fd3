apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
  - operator.yaml
# No registry has this image. Build it from the Dockerfile here, and give its name.
images:
  - name: slipway
    newName: localhost/slipway
    newTag: dev
