# The Usage that protects an order does not block deleting its namespace.
# Kubernetes runs this policy once for each order in that namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-namespace
spec:
  # With Fail, no namespace could be deleted while the ObjectBucket API is missing.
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
    # Deleting in the foreground takes the providers' usages first, and they cannot make new ones in a namespace that is being deleted.
    - name: wouldHang
      expression: >-
        params != null && 'foregroundDeletion' in params.metadata.?finalizers.orValue([]) &&
        params.spec.?crossplane.?resourceRefs.orValue([]).exists(ref, ref.apiVersion.contains('.aws.m.upbound.io/'))
    # Deletion has already started. Refusing would save nothing, and the namespace would hang.
    - name: isTooLate
      expression: has(oldObject.metadata.deletionTimestamp)
  validations:
    - expression: "!variables.isProtected || variables.isTooLate"
      reason: Forbidden
      messageExpression: >-
        'The order ' + params.metadata.name + ' in this namespace has spec.deletionProtection. ' +
        'To lift it, set that field to false; to keep the bucket, set spec.retainOnDelete to true in the same edit.'
    - expression: "!variables.wouldHang || variables.isTooLate"
      reason: Forbidden
      messageExpression: >-
        'The order ' + params.metadata.name + ' is being deleted in the foreground. Its resources would hang if the namespace went now. ' +
        'Try again when the order is gone.'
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
