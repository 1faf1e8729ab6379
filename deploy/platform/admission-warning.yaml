# kubectl says "deleted" at once, even if the bucket is full and will go only later.
# This policy refuses nothing. It adds a warning to that answer.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-warning
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [objectbuckets]
        operations: [DELETE]
  variables:
    - name: onDelete
      expression: oldObject.?status.?onDelete.orValue('')
    - name: bucket
      expression: oldObject.?status.?bucketName.orValue('of this order')
    - name: group
      expression: >-
        oldObject.spec.?crossplane.?resourceRefs.orValue([]).exists(ref, ref.apiVersion.startsWith('minio.')) ?
        'minio.objectbucket.fn.crossplane.io' : 's3.aws.m.upbound.io'
  validations:
    - expression: variables.onDelete != 'Purge'
      messageExpression: "'Deleting this order deletes the bucket ' + variables.bucket + ' with all its objects.'"
    - expression: variables.onDelete != 'Delete'
      messageExpression: >-
        'Deleting this order deletes the bucket ' + variables.bucket + ' as soon as it is empty. ' +
        'To save a bucket that still has objects, run: kubectl -n ' + request.namespace +
        ' patch bucket.' + variables.group + ' ' + variables.bucket +
        ' --type merge -p \'{"spec":{"managementPolicies":["Observe"]}}\''
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-warning
spec:
  policyName: objectbucket-warning
  validationActions: [Warn]
