{{- if $p.backend.aws -}}
apiVersion: aws.m.upbound.io/v1beta1
kind: ProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: PodIdentity
  # This role needs team-account-trust.json and provider-policy.json, from deploy/aws.
  assumeRoleChain:
    - roleARN: arn:aws:iam::444455556666:role/objectbucket-provider
{{ end -}}
