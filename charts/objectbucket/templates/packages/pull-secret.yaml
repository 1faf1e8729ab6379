{{- include "platform" . }}{{ $p := .Platform }}
{{- /* Helm never deletes this. So it is there without a Secret too, or a former one would stay in use. */}}
---
# File: deploy/pull-secret/imageconfig.yaml
# Crossplane uses the Secret for the packages, and gives it to the function's
# pods. It must be in Crossplane's namespace.
apiVersion: pkg.crossplane.io/v1beta1
kind: ImageConfig
{{ include "metadata" (list $p "objectbucket-pull-secret" (include "wave" -2)) }}
spec:
  matchImages:
    # With a mirror, write the mirror's prefix here.
    - prefix: {{ $p.registry }}
    {{- $host := print (splitList "/" $p.registry | first) "/" }}{{ $providers := dir .Values.aws.providerPackage }}
    {{- if and (hasPrefix $host $providers) (not (hasPrefix $p.registry $providers)) }}
    - prefix: {{ $providers }}
    {{- end }}
  {{- with .Values.pullSecret }}
  registry:
    authentication:
      pullSecretRef:
        name: {{ quote . }}
  {{- end }}
