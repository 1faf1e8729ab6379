# The Usage that protects an order does not block deleting its namespace.
# Kubernetes runs this policy once for each order in that namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-namespace
spec:
  # With Fail, no namespace could be deleted while the PostgresDatabase API is missing.
  failurePolicy: Ignore
  paramKind:
    apiVersion: platform.example.com/v1alpha1
    kind: PostgresDatabase
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [DELETE]
  variables:
    - name: isProtected
      expression: params != null && params.spec.?deletionProtection.orValue(false)
    # Retention takes effect only after Crossplane has set it on the database's objects.
    - name: awaitsRetention
      expression: >-
        params != null && params.spec.?retainOnDelete.orValue(true) && params.?status.?onDelete.orValue('') == 'Delete' &&
        params.spec.?crossplane.?resourceRefs.orValue([]).exists(ref, ref.kind in ['Cluster', 'Instance'])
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
        'The PostgresDatabase ' + params.metadata.name + ' in this namespace has spec.deletionProtection. To lift it, set that field to false.'
    - expression: "!variables.awaitsRetention || variables.isTooLate"
      reason: Forbidden
      messageExpression: >-
        'The PostgresDatabase ' + params.metadata.name + ' in this namespace has spec.retainOnDelete, but status.onDelete does not say Retain yet. ' +
        'Try again in a moment. If it does not change, kubectl describe shows why.'
    - expression: "!variables.wouldHang || variables.isTooLate"
      reason: Forbidden
      messageExpression: >-
        'The PostgresDatabase ' + params.metadata.name + ' is being deleted in the foreground. Its resources would hang if the namespace went now. ' +
        'Try again when the order is gone.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: postgresdatabase-namespace
spec:
  policyName: postgresdatabase-namespace
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions: [Deny]
