{{- if not $p.packaging -}}
{{- $kinds := list }}
{{- range $p.apis }}{{ if and .enabled .isNamespaced }}{{ $kinds = append $kinds .kind }}{{ end }}{{ end -}}
# Flux applies a team's orders from the team's repository. Make one copy per team, with its name and URL.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: team-a
  namespace: flux-system
spec:
  interval: 1m
  url: https://git.example.com/team-a.git
  ref: {branch: main}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: team-a
  namespace: flux-system
---
# Flux may write these orders in this namespace, and nothing else. Add the kinds of the team's workloads.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: flux
  namespace: team-a
rules:
  - apiGroups: [{{ $p.group }}]
    resources: [{{ range $i, $kind := $kinds }}{{ if $i }}, {{ end }}{{ lower $kind }}s{{ end }}]
    verbs: [get, list, watch, create, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: flux
  namespace: team-a
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: flux}
subjects:
  - {kind: ServiceAccount, name: team-a, namespace: flux-system}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: team-a
  namespace: flux-system
spec:
  interval: 10m
  retryInterval: 1m
  timeout: 10m
  sourceRef: {kind: GitRepository, name: team-a}
  path: buckets
  targetNamespace: team-a
  serviceAccountName: team-a
  # Pruning an order deletes it. Only a person should do that.
  prune: false
  wait: true
  # Without these, Flux takes a new order for ready until Crossplane has written its first status.
  healthCheckExprs:
  {{- range $kinds }}
    - apiVersion: {{ $p.group }}/v1alpha1
      kind: {{ . }}
      # A new order that is refused has only conditions.
      inProgress: >-
        !has(status.observedGeneration) && !(has(status.conditions) && status.conditions.exists(c,
        c.type == 'Synced' && c.status == 'False' && c.observedGeneration == metadata.generation))
      failed: status.conditions.exists(c, c.type == 'Stalled' && c.status == 'True')
      current: >-
        status.conditions.exists(c, c.type == 'Ready' && c.status == 'True') &&
        !status.conditions.exists(c, c.type == 'Reconciling' && c.status == 'True')
  {{- end }}
{{ end -}}
