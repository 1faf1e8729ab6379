apiVersion: meta.pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-objectbucket-minio
  annotations:
    meta.crossplane.io/maintainer: The function-objectbucket maintainers
    meta.crossplane.io/source: example.com/platform/function-objectbucket
    meta.crossplane.io/description: Manages the MinIO buckets and users of a namespaced ObjectBucket.
    meta.crossplane.io/readme: |
      Manages a MinIO bucket with its whole configuration, and a MinIO user with
      one policy and a key in a Secret. The Composition objectbucket-minio
      composes both. A ProviderConfig or ClusterProviderConfig names the server.
spec:
  # Without the safe-start capability, the kinds need no activation policy.
  crossplane:
    version: ">=v2.4.0-0"
