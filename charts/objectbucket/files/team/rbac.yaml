apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: objectbucket-orders
rules:
  {{ include "ordersBuckets" $p }}
  # kubectl describe and crossplane resource trace need these.
  - apiGroups: [""]
    resources: [configmaps, events]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: objectbucket-orders
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: objectbucket-orders
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: team-a
---
# This lets the team save a full bucket that it has deleted, and nothing else.
# The role comes with its admission policy, in deploy/platform.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: objectbucket-rescue
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: objectbucket-rescue
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: team-a
---
# This lets the team read the platform's settings, for its checks. The
# kustomization puts the namespace in the name, so each team has its own.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: objectbucket-settings:team-a
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: objectbucket-settings
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: team-a
