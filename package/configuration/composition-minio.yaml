# The package has this Composition only if BACKENDS lists minio.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: objectbucket-minio
  labels:
    backend: minio
  annotations:
    # This tells check, diff and preview whether the XRD's default is this Composition.
    objectbucket.fn.crossplane.io/default: "false"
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
        kind: MinIOSettings
        # The package manager undoes edits to this object, so settings go there.
        environmentConfig: objectbucket-minio
        regions:
          - eu-central-1
          - eu-west-1
