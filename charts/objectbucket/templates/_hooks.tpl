{{/* The start of a hook's metadata. It takes the root, the name, and pre or post. */}}
{{- define "hook" -}}
metadata:
  name: {{ index . 1 }}
  annotations:
    {{- $when := index . 2 }}
    helm.sh/hook: {{ $when }}-install,{{ $when }}-upgrade{{ if eq $when "post" }},post-rollback{{ end }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end -}}

{{/* The start of a hook's Job, down to its pod's spec. It takes the same as hook, and the number of retries. */}}
{{- define "hookJob" -}}
{{- $values := (index . 0).Values -}}
apiVersion: batch/v1
kind: Job
{{ include "hook" . }}
    helm.sh/hook-weight: "1"
    helm.sh/hook-output-log-policy: hook-failed
  namespace: {{ $values.crossplaneNamespace }}
spec:
  backoffLimit: {{ index . 3 }}
  template:
    spec:
      restartPolicy: Never
      {{- with $values.pullSecret }}
      imagePullSecrets: [{name: {{ quote . }}}]
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
{{- end -}}

{{/* What each container of a hook has. It takes the image. */}}
{{- define "hookContainer" -}}
image: {{ quote . }}
resources: {requests: {cpu: 10m, memory: 32Mi}, limits: {memory: 256Mi}}
securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
{{- end -}}
