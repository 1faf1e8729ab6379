# Use the same registry and version as for the S3 provider: they share one family.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-aws-eks
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-aws-eks:v2.6.0
  runtimeConfigRef:
    name: provider-aws-eks
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws-eks
spec:
  # The provider's own association names this service account.
  serviceAccountTemplate:
    metadata:
      name: provider-aws-eks
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: tenantnamespace
spec:
  activate:
    - podidentityassociations.eks.aws.m.upbound.io
