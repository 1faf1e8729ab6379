{{- if $p.backend.aws -}}
# Only the setting podIdentity needs this. The provider's role needs provider-policy.json.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - provider.yaml
{{ end -}}
