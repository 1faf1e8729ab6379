{{- include "platform" . }}{{ $p := .Platform }}{{ $api := $p.api.objectbucket }}
{{- if $api.isRendered }}
{{- range $b := $api.backends }}{{ $name := print $b.policyPrefix "-rescue" }}
---
# File: deploy/platform/admission-rescue.yaml
# A team may save its own full bucket after it has deleted the order. That needs
# the verb patch, which alone would let it bypass the API. So the role is in this
# file, with the policy that limits it. Never apply or keep one without the other.
{{ include "policy" (list $api $name) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [{{ join ", " $b.groups }}]
        apiVersions: ["*"]
        resources: [buckets]
        operations: [UPDATE]
  matchConditions:
    # Crossplane, the provider, the garbage collector and the platform team also have update.
    # A GitOps controller has too, but it applies what teams write.
    - name: is-a-team
      expression: >-
        !authorizer.requestResource.check('update').allowed() ||
        (oldObject.metadata.?labels[?'objectbucket.fn.crossplane.io/bucket'].hasValue() &&
        {{ include "isGitOps" $ }})
  variables:
    - name: spec
      expression: dyn(object.spec)
    - name: oldSpec
      expression: dyn(oldObject.spec)
    - name: keepsSpec
      expression: >-
        size(variables.spec) == size(variables.oldSpec) &&
        variables.spec.all(field, field in variables.oldSpec && (field == 'managementPolicies' || variables.spec[field] == variables.oldSpec[field]))
    - name: keepsMetadata
      expression: >-
        ['labels', 'annotations', 'finalizers', 'ownerReferences', 'generateName'].all(field,
        dyn(object.metadata)[?field] == dyn(oldObject.metadata)[?field])
  validations:
    - expression: >-
        has(oldObject.metadata.deletionTimestamp) && variables.spec.managementPolicies == ['Observe'] &&
        variables.keepsSpec && variables.keepsMetadata
      reason: Forbidden
      message: >-
        You can only set spec.managementPolicies to ["Observe"], and only on a Bucket that is being deleted.
        For any other change, edit its ObjectBucket.
---
{{ include "binding" (list $api $name) }}
  validationActions: [Deny]
{{- end }}
---
# Argo CD creates this after the policy, and deletes it before.
{{ include "memberRole" (list $api "objectbucket-rescue" (include "wave" 1)) }}
rules:
  - apiGroups: [{{ join ", " $api.groups }}]
    resources: [buckets]
    verbs: [patch]
{{- end }}
