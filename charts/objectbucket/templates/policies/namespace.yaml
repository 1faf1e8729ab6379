{{- include "platform" . }}{{ $p := .Platform }}
{{- $guarded := fromYaml `
objectbucket:
  order: order
  lift: To lift it, set that field to false; to keep the bucket, set spec.retainOnDelete to true in the same edit.
postgresdatabase:
  order: PostgresDatabase
  lift: To lift it, set that field to false.
  diesWithTheNamespace: true
` }}
{{- range $api := $p.apis }}{{ with index $guarded $api.name }}
{{- $name := print $api.name "-namespace" }}
---
# File: deploy/{{ $api.folder }}/admission-namespace.yaml
# The Usage that protects an order does not block deleting its namespace.
# Kubernetes runs this policy once for each order in that namespace.
{{ include "policy" (list $api $name) }}
spec:
  {{ include "forEachInNamespace" (list (print $p.group "/v1alpha1") $api.kind) }}
  variables:
    - name: isProtected
      expression: params != null && params.spec.?deletionProtection.orValue(false)
    {{- if .diesWithTheNamespace }}
    # Retention takes effect only after Crossplane has set it on the database's objects.
    - name: awaitsRetention
      expression: >-
        params != null && params.spec.?retainOnDelete.orValue(true) && params.?status.?onDelete.orValue('') == 'Delete' &&
        params.spec.?crossplane.?resourceRefs.orValue([]).exists(ref, ref.kind in ['Cluster', 'Instance'])
    {{- end }}
    # Deleting in the foreground takes the providers' usages first, and they cannot make new ones in a namespace that is being deleted.
    - name: wouldHang
      expression: >-
        params != null && 'foregroundDeletion' in params.metadata.?finalizers.orValue([]) &&
        params.spec.?crossplane.?resourceRefs.orValue([]).exists(ref, ref.apiVersion.contains('.aws.m.upbound.io/'))
    # Deletion has already started. Refusing would save nothing, and the namespace would hang.
    - name: isTooLate
      expression: has(oldObject.metadata.deletionTimestamp)
  validations:
    - expression: "!variables.isProtected || variables.isTooLate"
      reason: Forbidden
      messageExpression: >-
        'The {{ .order }} ' + params.metadata.name + ' in this namespace has spec.deletionProtection. ' +
        '{{ .lift }}'
    {{- if .diesWithTheNamespace }}
    - expression: "!variables.awaitsRetention || variables.isTooLate"
      reason: Forbidden
      messageExpression: >-
        'The {{ .order }} ' + params.metadata.name + ' in this namespace has spec.retainOnDelete, but status.onDelete does not say Retain yet. ' +
        'Try again in a moment. If it does not change, kubectl describe shows why.'
    {{- end }}
    - expression: "!variables.wouldHang || variables.isTooLate"
      reason: Forbidden
      messageExpression: >-
        'The {{ .order }} ' + params.metadata.name + ' is being deleted in the foreground. Its resources would hang if the namespace went now. ' +
        'Try again when the order is gone.'
---
{{ include "binding" (list $api $name) }}
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions: [Deny]
{{- end }}{{ end }}
