# Apply this after the packages are healthy. It needs the provider's CRDs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - settings.yaml
  - providerconfig.yaml
  - admission-retention.yaml
  - admission-configmap.yaml
  - admission-machinery.yaml
  - admission-namespace.yaml
  - admission-usages.yaml
