apiVersion: platform.example.com/v1alpha1
kind: ConfigMapSync
metadata:
  name: app-config-sync
spec:
  sourceNamespace: default
  sourceName: app-config
  targetNamespaces: [staging, production, monitoring]
