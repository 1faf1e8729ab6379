{{- include "platform" . }}{{ $p := .Platform }}
{{- /* These refuse before Helm changes anything. Without a cluster, as in helm template, every look-up is empty. */}}
{{- if lookup "v1" "Namespace" "" "kube-system" }}
  {{- include "checkPrerequisites" . }}
  {{- include "checkIdentity" . }}
  {{- range $p.apis }}{{ include "checkInstalledAPI" (list $ .) }}{{ include "checkChoicesOfPackages" (list $ .) }}{{ end }}
  {{- include "checkInstalledPackages" . }}
  {{- include "checkBucketsStayCovered" . }}
  {{- include "checkReleasedByPackages" . }}
{{- end }}
