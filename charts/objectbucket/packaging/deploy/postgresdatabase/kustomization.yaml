# Apply this after the function in deploy/packages. See docs/postgresdatabase.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# The API comes last, so that no order is served without its rights, policies and settings.
sortOptions:
  order: fifo
resources:
  - rbac.yaml
  - admission-machinery.yaml
  - admission-retention.yaml
  - admission-namespace.yaml
  - admission-warning.yaml
  - admission-secret.yaml
  {{- if $p.backend.cnpg }}
  - rbac-cnpg.yaml
  - admission-cnpg.yaml
  - admission-clusters.yaml
  - admission-volumes.yaml
  - settings.yaml
  {{- end }}
  {{- if $p.backend.rds }}
  - admission-copies.yaml
  - admission-usages.yaml
  - settings-aws.yaml
  - providers.yaml
  {{- end }}
  - member.yaml
  - configuration.yaml
