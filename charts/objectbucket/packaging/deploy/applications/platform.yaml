apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: platform
spec:
  sourceRepos: [https://git.example.com/platform.git]
  destinations:
    - server: https://kubernetes.default.svc
      namespace: "*"
  clusterResourceWhitelist:
    - {group: "", kind: Namespace}
    - {group: pkg.crossplane.io, kind: "*"}
    - {group: apiextensions.crossplane.io, kind: EnvironmentConfig}
    - {group: apiextensions.crossplane.io, kind: ManagedResourceActivationPolicy}
    {{- if $p.usesAWS }}
    - {group: aws.m.upbound.io, kind: ClusterProviderConfig}
    {{- end }}
    {{- if $p.backend.minio }}
    - {group: minio.objectbucket.fn.crossplane.io, kind: ClusterProviderConfig}
    {{- end }}
    - {group: admissionregistration.k8s.io, kind: ValidatingAdmissionPolicy}
    - {group: admissionregistration.k8s.io, kind: ValidatingAdmissionPolicyBinding}
    - {group: rbac.authorization.k8s.io, kind: ClusterRole}
    - {group: rbac.authorization.k8s.io, kind: ClusterRoleBinding}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: objectbucket-packages
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  project: platform
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: deploy/packages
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
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: objectbucket-platform
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  project: platform
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: deploy/platform
  destination:
    server: https://kubernetes.default.svc
    namespace: crossplane-system
  syncPolicy:
    automated:
      prune: false
      selfHeal: true
    retry:
      limit: 10
      refresh: true
      backoff: {duration: 10s, factor: 2, maxDuration: 3m}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: team-a-access
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  project: platform
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: deploy/team
  destination:
    server: https://kubernetes.default.svc
    namespace: team-a
  syncPolicy:
    # Argo CD never deletes a namespace that it creates in this way.
    syncOptions: [CreateNamespace=true]
    automated:
      prune: false
      selfHeal: true
    retry:
      limit: 10
      refresh: true
      backoff: {duration: 10s, factor: 2, maxDuration: 3m}
