# Crossplane saves its reference to a copy before it makes the copy. If it then finds another
# ConfigMap under that name, it stops the whole order before the function runs. Deleting a
# ConfigMap that had the name starts such a run, so that name cannot be taken again either.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: configmapsync-names
spec:
  # A missing XRD must not block every ConfigMap.
  failurePolicy: Ignore
  paramKind:
    apiVersion: platform.example.com/v1alpha1
    kind: ConfigMapSync
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: not-a-copy
      expression: "!object.metadata.?labels[?'objectbucket.fn.crossplane.io/sync'].hasValue()"
    - name: takes-a-name
      expression: oldObject == null || oldObject.metadata.?labels[?'objectbucket.fn.crossplane.io/sync'].hasValue()
  validations:
    - expression: >-
        object.metadata.name != params.spec.sourceName ||
        !params.spec.?crossplane.?resourceRefs.orValue([]).exists(ref,
        ref.kind == 'ConfigMap' && ref.name == object.metadata.name && ref.?namespace.orValue('') == request.namespace) &&
        !(oldObject == null && params.?status.?skipped.orValue([]).exists(skip, skip.?namespace.orValue('') == request.namespace && skip.reason == 'NameTaken'))
      reason: Forbidden
      messageExpression: >-
        'The ConfigMapSync ' + params.metadata.name + ' keeps a copy of this name in this namespace. Choose another name, or first take the namespace out of that order.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: configmapsync-names
spec:
  policyName: configmapsync-names
  validationActions: [Deny]
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
