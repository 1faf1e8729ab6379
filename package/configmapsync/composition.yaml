# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: configmapsync
spec:
  compositeTypeRef:
    apiVersion: platform.example.com/v1alpha1
    kind: ConfigMapSync
  mode: Pipeline
  pipeline:
    - step: configmapsync
      functionRef:
        name: platform-function-objectbucket
      input:
        apiVersion: objectbucket.fn.crossplane.io/v1beta1
        kind: ConfigMapSyncSettings
        environmentConfig: configmapsync
