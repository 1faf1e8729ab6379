apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: objectbucket-minio
data:
  installation: prod-eu-k7m2q
  namePrefix: acme
  quotaGi: 100
