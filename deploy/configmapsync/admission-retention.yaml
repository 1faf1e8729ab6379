# Retention takes effect only after Crossplane has set it on each copy. Without
# this policy, setting retention and deleting the order at once would delete the copies.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: configmapsync-retention
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [configmapsyncs]
        operations: [DELETE]
  variables:
    - name: hasCopies
      expression: oldObject.spec.?crossplane.?resourceRefs.orValue([]).exists(ref, ref.kind == 'ConfigMap')
    # The status may be from before an edit that switched retention off.
    - name: isRetained
      expression: >-
        oldObject.?status.?onDelete.orValue('') == 'Retain' &&
        oldObject.status.?conditions.orValue([]).exists(c, c.type == 'Synced' && c.?observedGeneration.orValue(0) == oldObject.metadata.generation)
    # This is the way out for an order that is stuck.
    - name: keepsEverything
      expression: request.?options.?propagationPolicy.orValue('') == 'Orphan'
  validations:
    - expression: "!oldObject.spec.?retainOnDelete.orValue(false) || !variables.hasCopies || variables.isRetained || variables.keepsEverything"
      reason: Forbidden
      message: >-
        The order asks for retention, but status.onDelete does not say Retain yet, so deleting it could delete the copies.
        Try again in a moment. If it does not change, kubectl describe shows why.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: configmapsync-retention
spec:
  policyName: configmapsync-retention
  validationActions: [Deny]
