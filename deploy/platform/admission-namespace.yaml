# The Usage that guards an order does not stop the deletion of its namespace.
# Kubernetes runs this policy once for each order in that namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-namespace
spec:
  # Without the ObjectBucket API, Fail would refuse to delete any namespace.
  failurePolicy: Ignore
  paramKind:
    apiVersion: platform.example.com/v1alpha1
    kind: ObjectBucket
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [DELETE]
  variables:
    - name: isProtected
      expression: params != null && params.spec.?deletionProtection.orValue(false)
    # Refusing now would save nothing, and leave the namespace stuck.
    - name: isTooLate
      expression: has(oldObject.metadata.deletionTimestamp)
  validations:
    - expression: "!variables.isProtected || variables.isTooLate"
      reason: Forbidden
      messageExpression: >-
        'The order ' + params.metadata.name + ' in this namespace has spec.deletionProtection. ' +
        'To lift it, set that field to false; to keep the bucket, set spec.retainOnDelete to true in the same edit.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-namespace
spec:
  policyName: objectbucket-namespace
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions: [Deny]
