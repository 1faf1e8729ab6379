# The provider obeys a managed resource wherever it is. A backup that is restored
# into another namespace would change the original's bucket, and deleting the copy
# would delete that bucket. The function stops a copy only once its order is there.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-copies
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [s3.aws.m.upbound.io]
        apiVersions: ["*"]
        resources: ["*"]
        operations: [CREATE]
  variables:
    # A Bucket from release 1 has only the tag. A template may use that tag for something else.
    - name: order
      expression: >-
        object.metadata.?annotations[?'objectbucket.fn.crossplane.io/order'].orValue(
        object.metadata.?labels[?'objectbucket.fn.crossplane.io/bucket'].hasValue() ?
        dyn(object).?spec.?forProvider.?tags[?'objectbucket'].orValue('') : '')
    - name: onlyObserves
      expression: dyn(object).?spec.?managementPolicies.orValue([]) == ['Observe']
  validations:
    - expression: variables.order == '' || variables.order.startsWith(request.namespace + '/') || variables.onlyObserves
      reason: Forbidden
      messageExpression: >-
        'This is a copy of a resource of the order ' + variables.order + ', and it would change that order\'s bucket. ' +
        'Restore it into its own namespace, or set its spec.managementPolicies to ["Observe"].'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-copies
spec:
  policyName: objectbucket-copies
  validationActions: [Deny]
