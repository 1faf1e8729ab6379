# The kustomization has this file only if BACKENDS lists minio.
apiVersion: minio.objectbucket.fn.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: minio-platform
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  # This is the server in deploy/minio/trial. Write your own server's address, with
  # https, and add caBundle if its CA is private. The teams' pods get this address too.
  endpoint: http://minio.minio.svc.cluster.local:9000
  secretRef:
    namespace: crossplane-system
    name: minio-platform
