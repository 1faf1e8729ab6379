apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: objectbucket-aws
  labels:
    backend: aws
spec:
  compositeTypeRef:
    apiVersion: platform.example.com/v1alpha1
    kind: ObjectBucket
  mode: Pipeline
  pipeline:
    - step: objectbucket
      functionRef:
        # Crossplane names a dependency after its path in the registry.
        name: platform-function-objectbucket
      input:
        apiVersion: objectbucket.fn.crossplane.io/v1beta1
        kind: Settings
        # The package manager undoes edits to this object, so settings go there.
        environmentConfig: objectbucket
        regions:
          - eu-central-1
          - eu-west-1
