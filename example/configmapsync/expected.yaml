# ConfigMapSync app-config-sync
---
apiVersion: v1
data:
  LOG_LEVEL: info
  PROXY_URL: http://proxy.example.com:3128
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
data:
  LOG_LEVEL: info
  PROXY_URL: http://proxy.example.com:3128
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
data:
  LOG_LEVEL: info
  PROXY_URL: http://proxy.example.com:3128
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: copy-staging
    objectbucket.fn.crossplane.io/copy-of: default/app-config
  labels:
    objectbucket.fn.crossplane.io/sync: app-config-sync
  name: app-config
  namespace: staging
