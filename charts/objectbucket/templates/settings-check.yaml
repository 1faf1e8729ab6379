{{- include "platform" . }}{{ $p := .Platform }}
{{- if not $p.packaging }}
{{- /* Faulty settings would put every order on hold. So the function itself judges them, before anything changes. */}}
{{- $settings := list }}
{{- range include (print .Template.BasePath "/apis.yaml") . | splitList "\n---\n" }}
  {{- if regexMatch "\nkind: (Composition|EnvironmentConfig)\n" . }}{{ $settings = append $settings . }}{{ end }}
{{- end }}
{{- $hook := list . "objectbucket-check" "pre" }}
{{- if $settings }}
---
apiVersion: v1
kind: ConfigMap
{{ include "hook" $hook }}
  namespace: {{ .Values.crossplaneNamespace }}
data:
  settings.yaml: {{ join "\n---\n" $settings | toJson }}
---
{{ include "hookJob" (append $hook 0) }}
      automountServiceAccountToken: false
      containers:
        - name: settings
          # Unlike check, diff needs no order.
          args: [diff, --settings=/check/settings.yaml, /dev/null, /dev/null]
          volumeMounts: [{name: check, mountPath: /check}]
          {{- include "hookContainer" $p.image | nindent 10 }}
        {{- with .Values.function.args }}
        # This fails for a flag that the server cannot read.
        - name: args
          args: {{ append . "--help" | toJson }}
          {{- include "hookContainer" $p.image | nindent 10 }}
        {{- end }}
      volumes:
        - {name: check, configMap: {name: objectbucket-check}}
{{- end }}
{{- end }}
