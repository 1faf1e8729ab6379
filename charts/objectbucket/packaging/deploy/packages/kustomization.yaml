# These files pin the versions. They use the names that Crossplane gives to
# dependencies, so no package is installed twice.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - function.yaml
  {{- if $p.usesAWS }}
  - family.yaml
  {{- end }}
  {{- if $p.backend.aws }}
  - provider.yaml
  {{- end }}
  {{- if $p.backend.minio }}
  - provider-minio.yaml
  {{- end }}
  - configuration.yaml
