# ConfigMapSync app-config-sync
# The ConfigMap default/app-config is not among the files, so its data is not shown and its size is not checked.
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: copy-monitoring
    objectbucket.fn.crossplane.io/copy-of: default/app-config
  labels:
    objectbucket.fn.crossplane.io/sync: app-config-sync
  name: app-config
  namespace: monitoring
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: copy-production
    objectbucket.fn.crossplane.io/copy-of: default/app-config
  labels:
    objectbucket.fn.crossplane.io/sync: app-config-sync
  name: app-config
  namespace: production
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: copy-staging
    objectbucket.fn.crossplane.io/copy-of: default/app-config
  labels:
    objectbucket.fn.crossplane.io/sync: app-config-sync
  name: app-config
  namespace: staging
