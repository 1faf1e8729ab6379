# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  annotations:
    objectbucket.fn.crossplane.io/default: "false"
  labels:
    backend: minio
  name: objectbucket-minio
spec:
  compositeTypeRef:
    apiVersion: platform.example.com/v1alpha1
    kind: ObjectBucket
  mode: Pipeline
  pipeline:
    - step: objectbucket
      functionRef:
        name: platform-function-objectbucket
      input:
        apiVersion: objectbucket.fn.crossplane.io/v1beta1
        kind: MinIOSettings
        environmentConfig: objectbucket-minio
        regions:
          - eu-central-1
          - eu-west-1
        defaultRegion: eu-central-1
