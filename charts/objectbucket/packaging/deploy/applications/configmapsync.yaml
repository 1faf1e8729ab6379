apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: configmapsync
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  project: platform
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: deploy/configmapsync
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
---
# These orders reach into any namespace, so they come from the platform team's repository.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: configmap-syncs
spec:
  sourceRepos: [https://git.example.com/platform.git]
  destinations:
    - server: https://kubernetes.default.svc
      namespace: crossplane-system
  clusterResourceWhitelist:
    - {group: {{ $p.group }}, kind: ConfigMapSync}
  namespaceResourceBlacklist:
    - {group: "*", kind: "*"}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: configmap-syncs
  annotations:
    argocd.argoproj.io/sync-wave: "3"
spec:
  project: configmap-syncs
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: configmap-syncs
  destination:
    server: https://kubernetes.default.svc
    namespace: crossplane-system
  syncPolicy:
    automated:
      # Pruning an order deletes it. Only a person should do that.
      prune: false
      selfHeal: true
    retry:
      limit: 10
      refresh: true
      backoff: {duration: 10s, factor: 2, maxDuration: 3m}
