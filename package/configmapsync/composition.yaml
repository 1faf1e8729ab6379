apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: configmapsync
spec:
  compositeTypeRef:
    apiVersion: platform.example.com/v1alpha1
    kind: ConfigMapSync
  mode: Pipeline
  pipeline:
    - step: configmapsync
      functionRef:
        # Crossplane names a dependency after its path in the registry.
        name: platform-function-objectbucket
      input:
        apiVersion: objectbucket.fn.crossplane.io/v1beta1
        kind: ConfigMapSyncSettings
        # The package manager undoes edits to this object, so settings go there.
        environmentConfig: configmapsync
