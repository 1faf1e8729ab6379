{{- if $p.backend.minio -}}
apiVersion: {{ $p.group }}/v1alpha1
kind: ObjectBucket
metadata:
  name: reports
  namespace: team-a
spec:
  costCenter: {{ quote .Release.CostCenter }}
  access:
    - serviceAccount: app
      level: ReadWrite
  # This line is needed only where AWS is the default backend.
  crossplane: {compositionSelector: {matchLabels: {backend: minio}}}
{{ end -}}
