{{- $costCenter := print "costCenter: " (quote .Release.CostCenter) }}
{{- $specs := dict
    "objectbucket" $costCenter
    "postgresdatabase" $costCenter
    "tenantnamespace" "team: team-a, resourceTier: small"
    "configmapsync" "sourceNamespace: default, sourceName: app-config, targetNamespaces: [team-a]"
    "backupschedule" (print `target: example, cronSchedule: "0 3 * * *", retentionDays: 14, ` $costCenter) }}
{{- range $api := $p.apis }}
---
# File: examples/{{ $api.name }}/xr.yaml
apiVersion: {{ $p.group }}/v1alpha1
kind: {{ $api.kind }}
metadata:
  name: example
  {{- if $api.isNamespaced }}
  namespace: team-a
  {{- end }}
spec: { {{- index $specs $api.name -}} }
{{- range $api.backends }}
---
# File: examples/{{ $api.name }}/{{ .configFile }}
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: {{ .config }}
{{ include "blankSettings" (list $p .) }}
{{- end }}
{{- end }}
