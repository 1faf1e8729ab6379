apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-tenantnamespace
  annotations:
    # Deleting this Configuration deletes the XRD, and that ends every team's access.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "1"
spec:
  package: registry.example.com/platform/configuration-tenantnamespace:v0.1.0
