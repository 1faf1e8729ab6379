# Apply this after deploy/packages. See docs/tenantnamespace.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# The API comes last, so that no order is served without its rights, policies and settings.
sortOptions:
  order: fifo
resources:
  - rbac.yaml
  - member.yaml
  - admission-retention.yaml
  - admission-warning.yaml
  - admission-services.yaml
  - admission-priority.yaml
  - settings.yaml
  - configuration.yaml
