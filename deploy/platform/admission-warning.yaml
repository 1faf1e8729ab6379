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
    - name: objects
      expression: oldObject.spec.?crossplane.?resourceRefs.orValue([]).filter(ref, ref.kind == 'Bucket').map(ref, string(ref.name))
    # A template's Bucket object can have another name than its bucket.
    - name: object
      expression: "variables.bucket in variables.objects || size(variables.objects) == 0 ? string(variables.bucket) : variables.objects[0]"
    - name: group
      expression: >-
        oldObject.spec.?crossplane.?resourceRefs.orValue([]).exists(ref, ref.apiVersion.startsWith('minio.')) ?
        'minio.objectbucket.fn.crossplane.io' : 's3.aws.m.upbound.io'
  validations:
    - expression: variables.onDelete != 'Purge'
      messageExpression: "'Deleting this order deletes the bucket ' + variables.bucket + ' with all its objects.'"
    # A bucket that has no name yet has no objects to save.
    - expression: variables.onDelete != 'Delete' || oldObject.?status.?bucketName.hasValue()
      message: Deleting this order deletes its bucket, if that is made already.
    - expression: variables.onDelete != 'Delete' || !oldObject.?status.?bucketName.hasValue()
      messageExpression: >-
        'Deleting this order deletes the bucket ' + variables.bucket + ' as soon as it is empty. ' +
        'To save a bucket that still has objects, run: kubectl -n ' + request.namespace +
        ' patch bucket.' + variables.group + ' ' + variables.object +
        ' --type merge -p \'{"spec":{"managementPolicies":["Observe"]}}\''
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-warning
spec:
  policyName: objectbucket-warning
  validationActions: [Warn]
