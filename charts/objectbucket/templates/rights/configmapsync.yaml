{{- include "platform" . }}{{ $p := .Platform }}{{ $api := $p.api.configmapsync }}
{{- if $api.isRendered }}
---
# File: deploy/configmapsync/rbac.yaml
# What Crossplane needs for ConfigMapSyncs. Its chart already lets it read and write ConfigMaps.
{{ include "crossplaneRole" (list $api "configmapsync-crossplane") }}
rules:
  # The function skips a namespace that is missing or terminating, or whose quota is full.
  - apiGroups: [""]
    resources: [namespaces, resourcequotas]
    verbs: [get, list, watch]
  {{ include "finishesDeletion" (list $p $api) }}
{{- end }}
