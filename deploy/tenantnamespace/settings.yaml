# Empty data selects the defaults. docs/tenantnamespace.md has the fields.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: tenantnamespace
data: {}
