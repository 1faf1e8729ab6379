apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: objectbucket
data:
  # Replace this with an ID such as prod-eu-k7m2q. Orders wait until you do.
  # No other control plane may have the same ID. Never change it afterwards.
  installation: CHANGE ME
  # The provider's IAM policy in deploy/aws covers only names with this prefix.
  namePrefix: acme
