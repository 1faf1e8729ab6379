apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: tenantnamespace
data:
  groupPrefix: "oidc:"
  ingressNamespaces: [monitoring, ingress]
  tiers:
    medium: {cpu: 12, pods: 80}
  monitoring:
    labels: {release: prometheus}
  accounts:
    checkout: {roleArn: "arn:aws:iam::444455556666:role/objectbucket-provider"}
