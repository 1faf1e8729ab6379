{{- include "platform" . }}{{ $p := .Platform }}
{{- $guarded := fromYaml `
objectbucket:
  data: bucket
  kinds: [Bucket]
  asks: >-
    oldObject.spec.?retainOnDelete.orValue(false) || oldObject.spec.?deletionProtection.orValue(false) ||
    (has(oldObject.spec.existingBucket) && !oldObject.spec.?forceDestroy.orValue(false))
postgresdatabase:
  data: database
  kinds: [Cluster, Instance]
  asks: oldObject.spec.?retainOnDelete.orValue(true) || oldObject.spec.?deletionProtection.orValue(false)
tenantnamespace:
  data: namespace
  kinds: [Namespace]
  asks: oldObject.spec.retainOnDelete
configmapsync:
  data: copies
  kinds: [ConfigMap]
  asks: oldObject.spec.?retainOnDelete.orValue(false)
` }}
{{- range $api := $p.apis }}{{ with index $guarded $api.name }}
{{- $name := print $api.name "-retention" }}{{ $isBucket := eq $api.name "objectbucket" }}
---
# File: deploy/{{ $api.folder }}/admission-retention.yaml
# Retention takes effect only after Crossplane has set it on the composed objects. Without
# this policy, setting retention and deleting the order at once would delete the {{ .data }}.
{{ include "policy" (list $api $name) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    {{ include "forOrders" (list $p $api "DELETE") }}
  variables:
    - name: asksForRetention
      expression: >-
        {{ .asks }}
    - name: hasData
      expression: >-
        {{- if $isBucket }}
        oldObject.?status.?arn.orValue('') != '' ||
        {{- end }}
        oldObject.spec.?crossplane.?resourceRefs.orValue([]).exists(ref, ref.kind in {{ include "names" .kinds }})
    - name: isRetained
      expression: oldObject.?status.?onDelete.orValue('') == 'Retain'
    {{- if not $isBucket }}
    # The status may be from before an edit that switched retention off.
    - name: isCurrent
      expression: >-
        oldObject.?status.?conditions.orValue([]).exists(c, c.type == 'Synced' && c.?observedGeneration.orValue(0) == oldObject.metadata.generation)
    # This is the way out for an order that is stuck.
    - name: keepsEverything
      expression: request.?options.?propagationPolicy.orValue('') == 'Orphan'
    {{- end }}
    {{- if $api.isNamespaced }}
    # Deleting a namespace deletes the composed objects directly. Refusing would save nothing, and the namespace would hang.
    - name: namespaceIsGoing
      expression: has(namespaceObject.metadata.deletionTimestamp)
    {{- end }}
  validations:
    - expression: >-
        !variables.asksForRetention || !variables.hasData ||{{ if $api.isNamespaced }} variables.namespaceIsGoing ||{{ end }}
        {{- if $isBucket }}
        variables.isRetained
        {{- else }}
        variables.keepsEverything ||
        (variables.isRetained && variables.isCurrent)
        {{- end }}
      reason: Forbidden
      message: >-
        The order asks for retention, but status.onDelete does not say Retain yet, so deleting it could delete the {{ .data }}.
        Try again in a moment. If it does not change, kubectl describe shows why.
---
{{ include "binding" (list $api $name) }}
  validationActions: [Deny]
{{- end }}{{ end }}
