# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: tenantnamespace
spec:
  compositeTypeRef:
    apiVersion: platform.example.com/v1alpha1
    kind: TenantNamespace
  mode: Pipeline
  pipeline:
    - step: tenantnamespace
      functionRef:
        name: platform-function-objectbucket
      input:
        apiVersion: objectbucket.fn.crossplane.io/v1beta1
        kind: TenantNamespaceSettings
        environmentConfig: tenantnamespace
