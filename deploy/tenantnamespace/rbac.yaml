# What Crossplane needs for TenantNamespaces, beside the rights from its chart.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenantnamespace-crossplane
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
rules:
  # Crossplane never deletes these. They go with their namespace, which Kubernetes' garbage collector deletes.
  - apiGroups: [""]
    resources: [namespaces, resourcequotas, limitranges]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings, clusterrolebindings]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [tenantnamespace-member, objectbucket-settings]
    verbs: [bind]
  # Crossplane's own role for these goes first if the API is deleted in the foreground.
  # The orders would then hang, and every team would keep its access.
  - apiGroups: [platform.example.com]
    resources: [tenantnamespaces, tenantnamespaces/status]
    verbs: [get, list, watch, update, patch, delete, deletecollection]
  # A tenant keeps a namespace that has a retained database.
  - apiGroups: [postgresql.cnpg.io]
    resources: [clusters]
    verbs: [get, list, watch]
  # This is for the setting monitoring. A provider's package brings the rights for its own kinds.
  - apiGroups: [monitoring.coreos.com]
    resources: [podmonitors]
    verbs: [get, list, watch, create, update, patch, delete]
