apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-objectbucket
  annotations:
    meta.crossplane.io/maintainer: The function-objectbucket maintainers
    meta.crossplane.io/source: example.com/platform/function-objectbucket
    meta.crossplane.io/description: Composes a hardened S3 bucket for a namespaced ObjectBucket.
    meta.crossplane.io/readme: |
      Reads an ObjectBucket and the platform's Settings, and composes the S3
      Bucket and its settings on provider-aws-s3, or a Bucket and its Users on
      provider-objectbucket-minio. Install configuration-objectbucket,
      which brings this function with its XRD and Composition.
spec:
  capabilities:
    - composition
  crossplane:
    version: ">=v2.4.0-0"
