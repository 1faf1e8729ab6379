apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: postgresdatabase-cnpg
data:
  storageClass: fast
  recoveryDays: 7
  sizes:
    small: {cpu: 500m, storageGi: 20}
    medium: {}
