# Retention takes effect only after Crossplane has set it on the Namespace. Without
# this policy, setting retention and deleting the order at once would delete the namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: tenantnamespace-retention
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [tenantnamespaces]
        operations: [DELETE]
  validations:
    - expression: "!oldObject.spec.retainOnDelete || oldObject.?status.?onDelete.orValue('') != 'Delete'"
      reason: Forbidden
      message: >-
        The order asks for retention, but status.onDelete does not say Retain yet, so deleting it would delete the namespace.
        Try again in a moment. If it does not change, kubectl describe shows why.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: tenantnamespace-retention
spec:
  policyName: tenantnamespace-retention
  validationActions: [Deny]
