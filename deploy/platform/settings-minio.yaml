# The kustomization has this file only if BACKENDS lists minio.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: objectbucket-minio
data:
  # Replace this with an ID such as prod-eu-k7m2q. Orders wait until you do.
  # No other control plane may have the same ID. Never change it afterwards.
  installation: CHANGE ME
  # The provider's policy in deploy/minio covers only names with this prefix.
  namePrefix: acme
