# Generated from charts/objectbucket. Do not edit.
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-objectbucket
  annotations:
    meta.crossplane.io/maintainer: The function-objectbucket maintainers
    meta.crossplane.io/source: example.com/platform/function-objectbucket
    meta.crossplane.io/description: S3 buckets as a self-service API.
    meta.crossplane.io/readme: |
      Adds the namespaced ObjectBucket of platform.example.com.
      A team orders a hardened S3 bucket with one field, costCenter.
      Orders wait for the settings in deploy/platform, which also has the rights and the policies.
spec:
  crossplane:
    version: ">=v2.4.0-0"
  dependsOn:
    - apiVersion: pkg.crossplane.io/v1
      kind: Function
      package: registry.example.com/platform/function-objectbucket
      version: ">=v0.1.0"
    - apiVersion: pkg.crossplane.io/v1
      kind: Provider
      package: xpkg.crossplane.io/crossplane-contrib/provider-aws-s3
      version: ">=v2.6.0, <v3.0.0"
