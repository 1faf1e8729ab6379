# Generated from charts/objectbucket. Do not edit.
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-configmapsync
  annotations:
    meta.crossplane.io/maintainer: The function-objectbucket maintainers
    meta.crossplane.io/source: example.com/platform/function-objectbucket
    meta.crossplane.io/description: Copies of a ConfigMap in other namespaces.
    meta.crossplane.io/readme: |
      Adds the cluster-scoped ConfigMapSync of platform.example.com.
      An order keeps a copy of one ConfigMap in each namespace that it lists or selects.
      Orders wait for the settings in deploy/configmapsync, which also has the rights and the policies.
spec:
  crossplane:
    version: ">=v2.4.0-0"
  dependsOn:
    - apiVersion: pkg.crossplane.io/v1
      kind: Function
      package: registry.example.com/platform/function-objectbucket
      version: ">=v0.1.0"
