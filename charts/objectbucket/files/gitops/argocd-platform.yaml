{{- if not $p.packaging -}}
# Argo CD installs the platform, in a cluster that has Crossplane. Apply deploy/argocd first, for the health checks.
# Argo CD must know the registry as a Helm repository with enableOCI.
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: objectbucket
  namespace: argocd
spec:
  sourceRepos: [{{ $p.registry }}/charts]
  destinations:
    - server: https://kubernetes.default.svc
      namespace: {{ .Values.crossplaneNamespace }}
  clusterResourceWhitelist:
    - {group: pkg.crossplane.io, kind: "*"}
    - {group: apiextensions.crossplane.io, kind: "*"}
    - {group: admissionregistration.k8s.io, kind: ValidatingAdmissionPolicy}
    - {group: admissionregistration.k8s.io, kind: ValidatingAdmissionPolicyBinding}
    - {group: rbac.authorization.k8s.io, kind: ClusterRole}
    - {group: rbac.authorization.k8s.io, kind: ClusterRoleBinding}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: objectbucket
  namespace: argocd
spec:
  project: objectbucket
  source:
    repoURL: {{ $p.registry }}/charts
    chart: objectbucket
    targetRevision: {{ .Chart.Version }}
    helm:
      valuesObject:
        {{- toYaml .Release.GivenValues | nindent 8 }}
  destination:
    server: https://kubernetes.default.svc
    namespace: {{ .Values.crossplaneNamespace }}
  syncPolicy:
    syncOptions: [ServerSideApply=true]
    automated:
      prune: false
      selfHeal: true
    # This tries for 20 minutes.
    retry:
      limit: 10
      backoff: {duration: 10s, factor: 2, maxDuration: 3m}
{{ end -}}
