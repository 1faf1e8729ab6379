# What Crossplane needs for PostgresDatabases. Its chart already lets it write Secrets
# and Usages, and a provider's package brings the rights for its own kinds.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: postgresdatabase-crossplane
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
rules:
  # The Namespace is the second owner that retains a database.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # A restore's Job stays with its order, also when BackupSchedule is removed. Only that API lets Crossplane create one.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, update, patch, delete]
  # A database has a superuser's password only while a schedule's CronJob needs it.
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [get, list, watch]
  # Crossplane's own role for these goes first if the API is deleted in the foreground. The orders would then hang.
  - apiGroups: [platform.example.com]
    resources: [postgresdatabases, postgresdatabases/status]
    verbs: [get, list, watch, update, patch, delete, deletecollection]
