# Generated from charts/objectbucket. Do not edit.
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-tenantnamespace
  annotations:
    meta.crossplane.io/maintainer: The function-objectbucket maintainers
    meta.crossplane.io/source: example.com/platform/function-objectbucket
    meta.crossplane.io/description: One object gives a team its namespace.
    meta.crossplane.io/readme: |
      Adds the cluster-scoped TenantNamespace of platform.example.com.
      An order is a namespace with a quota, network policies, Pod Security and the team's access.
      Orders wait for the settings in deploy/tenantnamespace, which also has the rights and the policies.
spec:
  crossplane:
    version: ">=v2.4.0-0"
  dependsOn:
    - apiVersion: pkg.crossplane.io/v1
      kind: Function
      package: registry.example.com/platform/function-objectbucket
      version: ">=v0.1.0"
