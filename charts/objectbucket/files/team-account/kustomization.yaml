{{- if $p.backend.aws -}}
# Use this for a team with its own AWS account. It also needs tenant.yaml in the settings.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
  - providerconfig.yaml
{{ end -}}
