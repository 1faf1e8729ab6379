# Apply this after the packages are healthy. It needs the provider's CRDs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# A role must not come before the policy that limits it.
sortOptions:
  order: fifo
resources:
  - settings.yaml
  - providerconfig.yaml
  - admission-usages.yaml
  - settings-reader.yaml
  - admission-retention.yaml
  - admission-configmap.yaml
  - admission-machinery.yaml
  - admission-namespace.yaml
  - admission-copies.yaml
  - admission-warning.yaml
  - admission-rescue.yaml
