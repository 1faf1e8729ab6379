{{- include "platform" . }}{{ $p := .Platform }}
---
# File: deploy/platform/settings-reader.yaml
# The commands need both objects to judge an order as the cluster does. Each team gets
# this role from its TenantNamespace, or in deploy/team. Add your own Composition, if you have one.
{{ include "role" (list $p "objectbucket-settings") }}
rules:
{{- range $api := $p.apis }}{{ if and $api.enabled $api.isNamespaced }}{{ range $api.backends }}
  - {apiGroups: [apiextensions.crossplane.io], resources: [environmentconfigs], resourceNames: [{{ .config }}], verbs: [get]}
  - {apiGroups: [apiextensions.crossplane.io], resources: [compositions], resourceNames: [{{ .composition }}], verbs: [get]}
{{- end }}{{ end }}{{ end }}
