{{- include "platform" . }}{{ $p := .Platform }}
{{- if not $p.packaging }}
---
# Argo CD renders without the cluster, so the checks in checks.yaml do not run there. It applies
# this first, and stops when the API server refuses the change.
apiVersion: v1
kind: ConfigMap
{{ include "metadata" (list $p "objectbucket-installation-and-group" (print "namespace: " .Values.crossplaneNamespace) (include "wave" -10)) }}
immutable: true
data:
  installation: {{ quote .Values.installation }}
  group: {{ $p.group }}
{{- range $p.apis }}{{ range .backends }}{{ if hasKey .fields "installation" }}
---
# A backend can have an ID of its own, in its settings.
apiVersion: v1
kind: ConfigMap
{{ include "metadata" (list $p (print .config "-installation") (print "namespace: " $.Values.crossplaneNamespace) (include "wave" -10)) }}
immutable: true
data:
  installation: {{ quote .settings.installation }}
{{- end }}{{ end }}{{ end }}
{{- end }}
