# Retention takes effect only after Crossplane has set it on the Bucket. Without
# this policy, setting retention and deleting the order at once would delete the bucket.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-retention
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [objectbuckets]
        operations: [DELETE]
  variables:
    - name: asksForRetention
      expression: >-
        oldObject.spec.?retainOnDelete.orValue(false) || oldObject.spec.?deletionProtection.orValue(false) ||
        has(oldObject.spec.existingBucket) && !oldObject.spec.?forceDestroy.orValue(false)
    - name: hasBucket
      expression: >-
        oldObject.?status.?arn.orValue('') != '' ||
        oldObject.spec.?crossplane.?resourceRefs.orValue([]).exists(ref, ref.kind == 'Bucket')
    # Deleting a namespace deletes the Bucket directly. Refusing would not save
    # the bucket, and the namespace would hang.
    - name: namespaceIsGoing
      expression: has(namespaceObject.metadata.deletionTimestamp)
  validations:
    - expression: >-
        !variables.asksForRetention || !variables.hasBucket || variables.namespaceIsGoing ||
        oldObject.?status.?onDelete.orValue('') == 'Retain'
      reason: Forbidden
      message: >-
        The order asks for retention, but status.onDelete does not say Retain yet, so deleting it could delete the bucket.
        Try again in a moment. If it does not change, kubectl describe shows why.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-retention
spec:
  policyName: objectbucket-retention
  validationActions: [Deny]
