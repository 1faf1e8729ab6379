# Apply this after deploy/packages and deploy/platform. See docs/backupschedule.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# The API comes last, so that no order is served without its rights, policies and settings.
sortOptions:
  order: fifo
resources:
  - rbac.yaml
  - admission-machinery.yaml
  - settings.yaml
  - member.yaml
  - configuration.yaml
