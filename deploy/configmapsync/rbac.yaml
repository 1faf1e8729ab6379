# What Crossplane needs for ConfigMapSyncs. Its chart already lets it read and write ConfigMaps.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: configmapsync-crossplane
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
rules:
  # The function skips a namespace that is missing or terminating, or whose quota is full.
  - apiGroups: [""]
    resources: [namespaces, resourcequotas]
    verbs: [get, list, watch]
  # Crossplane's own role for these goes first if the API is deleted in the foreground. The orders would then hang.
  - apiGroups: [platform.example.com]
    resources: [configmapsyncs, configmapsyncs/status]
    verbs: [get, list, watch, update, patch, delete, deletecollection]
