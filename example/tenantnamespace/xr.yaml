# Two fields give the team checkout a namespace.
apiVersion: platform.example.com/v1alpha1
kind: TenantNamespace
metadata:
  name: team-checkout-prod
spec:
  team: checkout
  resourceTier: medium
