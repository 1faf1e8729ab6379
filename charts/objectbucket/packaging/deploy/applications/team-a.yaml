apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: team-a
spec:
  sourceRepos: [https://git.example.com/team-a.git]
  destinations:
    - server: https://kubernetes.default.svc
      namespace: team-a
  # Add the kinds of the team's workloads. Do not add managed resources, ProviderConfigs or Roles.
  namespaceResourceWhitelist:
    - {group: {{ $p.group }}, kind: ObjectBucket}
    {{- if $p.api.postgresdatabase.enabled }}
    - {group: {{ $p.group }}, kind: PostgresDatabase}
    {{- end }}
    {{- if $p.api.backupschedule.enabled }}
    - {group: {{ $p.group }}, kind: BackupSchedule}
    {{- end }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: team-a-buckets
  annotations:
    argocd.argoproj.io/sync-wave: "3"
spec:
  project: team-a
  source:
    repoURL: https://git.example.com/team-a.git
    targetRevision: main
    path: buckets
  destination:
    server: https://kubernetes.default.svc
    namespace: team-a
  syncPolicy:
    automated:
      # Pruning an order deletes it. Only a person should do that.
      prune: false
      selfHeal: true
    # This tries for 20 minutes, with the newest commit. refresh needs Argo CD 3.2.
    retry:
      limit: 10
      refresh: true
      backoff: {duration: 10s, factor: 2, maxDuration: 3m}
