# Apply this after deploy/packages. See docs/configmapsync.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# The API comes last, so that no order is served without its rights, policies and settings.
sortOptions:
  order: fifo
resources:
  - rbac.yaml
  - admission-copies.yaml
  - admission-names.yaml
  - admission-retention.yaml
  - settings.yaml
  - configuration.yaml
