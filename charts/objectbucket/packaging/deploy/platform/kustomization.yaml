# Apply this after the packages are healthy. It needs the provider's CRDs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# A role must not come before the policy that limits it.
sortOptions:
  order: fifo
resources:
  {{- if $p.backend.aws }}
  - settings.yaml
  - admission-usages.yaml
  {{- end }}
  {{- if $p.usesAWS }}
  - providerconfig.yaml
  {{- end }}
  {{- if $p.backend.minio }}
  - settings-minio.yaml
  - providerconfig-minio.yaml
  - admission-minio.yaml
  {{- end }}
  - settings-reader.yaml
  - admission-retention.yaml
  - admission-configmap.yaml
  - admission-machinery.yaml
  - admission-namespace.yaml
  - admission-copies.yaml
  - admission-warning.yaml
  - admission-rescue.yaml
