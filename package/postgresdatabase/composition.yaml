# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  labels:
    backend: cnpg
  name: postgresdatabase-cnpg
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
        kind: CNPGSettings
        environmentConfig: postgresdatabase-cnpg
        # A Job copies its program from the function's image.
        jobImage: registry.example.com/platform/function-objectbucket:v0.1.0
