{{- include "platform" . }}{{ $p := .Platform }}
{{- if not $p.packaging }}
{{- range $folder := list "aws" "minio" }}
{{- $data := dict }}
{{- range $path, $_ := $.Files.Glob (printf "files/%s/*.json" $folder) }}
  {{- with tpl ($.Files.Get $path) $ | trim }}{{ $_ := set $data (base $path) (print . "\n") }}{{ end }}
{{- end }}
{{- with $data }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: objectbucket-{{ $folder }}
  namespace: {{ $.Values.crossplaneNamespace }}
data:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}
