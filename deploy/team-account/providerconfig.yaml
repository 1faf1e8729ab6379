apiVersion: aws.m.upbound.io/v1beta1
kind: ProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: PodIdentity
  # This role needs deploy/aws/provider-policy.json, and must trust the provider's role.
  assumeRoleChain:
    - roleARN: arn:aws:iam::444455556666:role/objectbucket-provider
