# What Crossplane needs for BackupSchedules, and for a PostgresDatabase's restoreFrom.
# Its chart already lets it read Secrets, and it has the rights for every kind of order.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: backupschedule-crossplane
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # A Job's pod has its report, and a quota can keep that pod from starting.
  - apiGroups: [""]
    resources: [pods, resourcequotas]
    verbs: [get, list, watch]
  # Kubernetes' garbage collector deletes these with their order.
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [get, list, watch, create, patch]
  # A corrected restoreFrom replaces its Job, and the Job that checks a schedule goes when it has passed.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, update, patch, delete]
  # Crossplane's own role for these goes first if the API is deleted in the foreground. The orders would then hang.
  - apiGroups: [platform.example.com]
    resources: [backupschedules, backupschedules/status]
    verbs: [get, list, watch, update, patch, delete, deletecollection]
