apiVersion: v1
kind: Namespace
metadata:
  name: slipway-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: slipway-operator
  namespace: slipway-system
---
# What it needs in each namespace where it works. It can neither create nor delete these objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-objects
rules:
  - apiGroups:
      - compute.cnrm.cloud.google.com
      - container.cnrm.cloud.google.com
      - edgecontainer.cnrm.cloud.google.com
      - gkeonprem.cnrm.slipway.dev
      - iam.cnrm.cloud.google.com
      - kms.cnrm.cloud.google.com
      - resourcemanager.cnrm.cloud.google.com
    resources:
      - computedisks
      - computeinstancegroups
      - computeinstances
      - computeinstancetemplates
      - computenetworks
      - computesubnetworks
      - containerclusters
      - containernodepools
      - edgecontainerclusters
      - edgecontainernodepools
      - edgecontainervpnconnections
      - baremetaladminclusters
      - baremetalclusters
      - baremetalnodepools
      - iamserviceaccounts
      - kmscryptokeys
      - kmskeyrings
      - projects
    verbs: [get, list, watch, patch]
  - apiGroups:
      - compute.cnrm.cloud.google.com
      - container.cnrm.cloud.google.com
      - edgecontainer.cnrm.cloud.google.com
      - gkeonprem.cnrm.slipway.dev
      - iam.cnrm.cloud.google.com
      - kms.cnrm.cloud.google.com
      - resourcemanager.cnrm.cloud.google.com
    resources:
      - computedisks/status
      - computeinstancegroups/status
      - computeinstances/status
      - computeinstancetemplates/status
      - computenetworks/status
      - computesubnetworks/status
      - containerclusters/status
      - containernodepools/status
      - edgecontainerclusters/status
      - edgecontainernodepools/status
      - edgecontainervpnconnections/status
      - baremetaladminclusters/status
      - baremetalclusters/status
      - baremetalnodepools/status
      - iamserviceaccounts/status
      - kmscryptokeys/status
      - kmskeyrings/status
      - projects/status
    verbs: [update]
  - apiGroups: [core.cnrm.cloud.google.com]
    resources: [configconnectorcontexts]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # Only for valueFrom.secretKeyRef, and asked for one name at a time. Remove it if no manifest has one.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch]
---
# With --namespace, replace this with a RoleBinding in each of those namespaces.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway-operator-objects
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: slipway-operator-objects }
subjects:
  - { kind: ServiceAccount, name: slipway-operator, namespace: slipway-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway-operator-cluster
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [core.cnrm.cloud.google.com]
    resources: [configconnectors]
    verbs: [list, watch]
  # The ids under which Config Connector took conflict-prevention leases.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [namespace-id]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway-operator-cluster
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: slipway-operator-cluster }
subjects:
  - { kind: ServiceAccount, name: slipway-operator, namespace: slipway-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-operator-lease
  namespace: slipway-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: slipway-operator-lease
  namespace: slipway-system
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: slipway-operator-lease }
subjects:
  - { kind: ServiceAccount, name: slipway-operator, namespace: slipway-system }
