apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-configmapsync
  annotations:
    # Deleting this Configuration deletes the XRD, and with it every copy that is not retained.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "1"
spec:
  package: registry.example.com/platform/configuration-configmapsync:v0.1.0
