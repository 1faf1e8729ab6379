# This lets the team order databases. The role comes with deploy/postgresdatabase.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: postgresdatabase-orders
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: postgresdatabase-orders
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: team-a
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: postgresdatabases
spec:
  hard:
    count/postgresdatabases.{{ $p.group }}: "5"
