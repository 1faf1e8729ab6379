# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  annotations:
    objectbucket.fn.crossplane.io/default: "false"
  labels:
    backend: rds
  name: postgresdatabase-aws
spec:
  compositeTypeRef:
    apiVersion: platform.example.com/v1alpha1
    kind: PostgresDatabase
  mode: Pipeline
  pipeline:
    - step: postgresdatabase
      functionRef:
        name: platform-function-objectbucket
      input:
        apiVersion: objectbucket.fn.crossplane.io/v1beta1
        kind: RDSSettings
        environmentConfig: postgresdatabase-aws
        defaultRegion: eu-central-1
