# This lets the team order backups. The role comes with deploy/backupschedule.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: backupschedule-orders
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: backupschedule-orders
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: team-a
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: backupschedules
spec:
  hard:
    count/backupschedules.{{ $p.group }}: "5"
