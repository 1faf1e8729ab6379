# This policy refuses nothing. It adds a warning to kubectl's answer, also with --dry-run=server.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: tenantnamespace-warning
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [tenantnamespaces]
        operations: [DELETE]
  variables:
    - name: onDelete
      expression: oldObject.?status.?onDelete.orValue('')
    - name: message
      expression: >-
        oldObject.?status.?conditions.orValue([]).filter(c, c.type == 'Provisioned').map(c, string(c.?message.orValue(''))).join()
  validations:
    - expression: variables.onDelete != 'Delete'
      messageExpression: "'Deleting this order deletes the namespace ' + oldObject.metadata.name + ' with all that is in it.'"
    - expression: variables.onDelete != 'Retain' || oldObject.spec.?retainOnDelete.orValue(true)
      messageExpression: "'Deleting this order keeps the namespace. The order says: ' + variables.message"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: tenantnamespace-warning
spec:
  policyName: tenantnamespace-warning
  validationActions: [Warn]
