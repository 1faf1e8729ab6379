# Generated from charts/objectbucket. Do not edit.
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-postgresdatabase
  annotations:
    meta.crossplane.io/maintainer: The function-objectbucket maintainers
    meta.crossplane.io/source: example.com/platform/function-objectbucket
    meta.crossplane.io/description: PostgreSQL databases as a self-service API.
    meta.crossplane.io/readme: |
      Adds the namespaced PostgresDatabase of platform.example.com.
      A team orders a database with one field, costCenter, and gets a Secret to connect with.
      Orders wait for the settings in deploy/postgresdatabase, which also has the rights and the policies.
spec:
  crossplane:
    version: ">=v2.4.0-0"
  dependsOn:
    - apiVersion: pkg.crossplane.io/v1
      kind: Function
      package: registry.example.com/platform/function-objectbucket
      version: ">=v0.1.0"
