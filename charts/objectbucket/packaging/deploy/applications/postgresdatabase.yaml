# A team keeps these orders beside its buckets. Its project must allow the kind, as in team-a.yaml.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: postgresdatabase
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  project: platform
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: deploy/postgresdatabase
  destination:
    server: https://kubernetes.default.svc
    namespace: crossplane-system
  syncPolicy:
    automated:
      prune: false
      selfHeal: true
    # This tries for 20 minutes, with the newest commit. refresh needs Argo CD 3.2.
    retry:
      limit: 10
      refresh: true
      backoff: {duration: 10s, factor: 2, maxDuration: 3m}
