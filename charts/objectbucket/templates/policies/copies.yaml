{{- include "platform" . }}{{ $p := .Platform }}
{{- /* Each backend has a policy of its own, which stays if the backend is switched off. */}}
{{- range $api := $p.apis }}{{ range $b := $api.backends }}{{ if $b.groups }}
{{- $name := print $b.policyPrefix "-copies" }}{{ $data := ternary "bucket" "database" (eq $api.name "objectbucket") }}
---
# File: deploy/{{ $api.folder }}/admission-copies.yaml
# A provider obeys a managed resource wherever it is. A backup that is restored into
# another namespace would change the original's {{ $data }}, and deleting the copy could
# delete that {{ $data }}. The function stops a copy only once its order is there.
{{ include "policy" (list $api $name) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [{{ join ", " $b.groups }}]
        apiVersions: ["*"]
        resources: ["*"]
        operations: [CREATE]
  variables:
    {{- if eq $data "bucket" }}
    # A Bucket from release 1 has only the tag. A template may use that tag for something else.
    - name: order
      expression: >-
        object.metadata.?annotations[?'objectbucket.fn.crossplane.io/order'].orValue(
        object.metadata.?labels[?'objectbucket.fn.crossplane.io/bucket'].hasValue() ?
        dyn(object).?spec.?forProvider.?tags[?'objectbucket'].orValue('') : '')
    {{- else }}
    - name: order
      expression: object.metadata.?annotations[?'objectbucket.fn.crossplane.io/database'].orValue('')
    {{- end }}
    - name: onlyObserves
      expression: dyn(object).?spec.?managementPolicies.orValue([]) == ['Observe']
  validations:
    - expression: variables.order == '' || variables.order.startsWith(request.namespace + '/') || variables.onlyObserves
      reason: Forbidden
      messageExpression: >-
        'This is a copy of a resource of the order ' + variables.order + ', and it would change that order\'s {{ $data }}. ' +
        'Restore it into its own namespace, or set its spec.managementPolicies to ["Observe"].'
---
{{ include "binding" (list $api $name) }}
  validationActions: [Deny]
{{- end }}{{ end }}{{ end }}
