# Make one copy per team. Change the namespace here and the group in each binding.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
  - rbac.yaml
  - quota.yaml
  {{- if $p.api.postgresdatabase.enabled }}
  - databases.yaml
  {{- end }}
  {{- if $p.api.backupschedule.enabled }}
  - backups.yaml
  {{- end }}
replacements:
  - source: {kind: Role, name: objectbucket-orders, fieldPath: metadata.namespace}
    targets:
      - select: {kind: ClusterRoleBinding}
        fieldPaths: [metadata.name]
        options: {delimiter: ":", index: 1}
