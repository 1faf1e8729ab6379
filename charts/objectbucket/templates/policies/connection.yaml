{{- include "platform" . }}{{ $p := .Platform }}
{{- $guarded := fromYaml `
objectbucket:
  kind: ConfigMap
  suffix: -bucket
  order: an ObjectBucket
  annotations: [crossplane.io/composition-resource-name]
postgresdatabase:
  kind: Secret
  suffix: -postgres
  order: a PostgresDatabase
  annotations: [crossplane.io/composition-resource-name, objectbucket.fn.crossplane.io/database]
` }}
{{- range $api := $p.apis }}{{ with index $guarded $api.name }}
{{- $name := print $api.name "-" (lower .kind) }}
---
# File: deploy/{{ $api.folder }}/admission-{{ lower .kind }}.yaml
# Crossplane identifies an order's {{ .kind }} by its name and an annotation. A team could block the order by
# changing or replacing the {{ .kind }}. Retention and withdrawn access would then not get through.
{{ include "policy" (list $api $name) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
        - {key: crossplane.io/composite, operator: Exists}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [{{ lower .kind }}s]
        operations: [UPDATE, DELETE]
  matchConditions:
    - name: composed-by-an-order
      expression: >-
        oldObject.metadata.?ownerReferences.orValue([]).exists(owner,
        owner.kind == '{{ $api.kind }}' && oldObject.metadata.name == owner.name + '{{ .suffix }}')
  variables:
    - name: isGitOps
      expression: >-
        {{ include "isGitOps" $ }}
    # This is true for Crossplane, the platform team and Kubernetes' own collectors.
    - name: isPlatform
      expression: >-
        {{- if eq $api.name "objectbucket" }}
        !variables.isGitOps && authorizer.group('{{ first $api.groups }}').resource('buckets').namespace(request.namespace).check('delete').allowed()
        {{- else }}
        !variables.isGitOps && authorizer.group('apiextensions.crossplane.io').resource('compositions').check('delete').allowed()
        {{- end }}
    - name: staysComposed
      expression: >-
        object != null && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences &&
        object.metadata.?labels[?'crossplane.io/composite'] == oldObject.metadata.?labels[?'crossplane.io/composite'] &&
        {{ include "names" .annotations }}.all(key,
        object.metadata.?annotations[?key] == oldObject.metadata.?annotations[?key]) &&
        !object.?immutable.orValue(false)
  validations:
    - expression: variables.staysComposed || variables.isPlatform
      reason: Forbidden
      message: This {{ .kind }} belongs to {{ .order }} and goes with it. Leave it, its owner and its crossplane.io metadata as they are.
---
{{ include "binding" (list $api $name) }}
  validationActions: [Deny]
{{- end }}{{ end }}
