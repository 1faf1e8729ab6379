{{- include "platform" . }}{{ $p := .Platform }}
{{- range $api := $p.apis }}{{ if has $api.name (list "objectbucket" "postgresdatabase" "tenantnamespace") }}
{{- $name := print $api.name "-warning" }}
---
# File: deploy/{{ $api.folder }}/admission-warning.yaml
# kubectl says "deleted" at once, whatever then happens to the data. This policy
# refuses nothing. It adds a warning to that answer, also with --dry-run=server.
{{ include "policy" (list $api $name) }}
spec:
  failurePolicy: Ignore
  matchConstraints:
    {{ include "forOrders" (list $p $api "DELETE") }}
  variables:
    - name: onDelete
      expression: oldObject.?status.?onDelete.orValue('')
    # Once the order is gone, nothing else shows this.
    - name: message
      expression: >-
        oldObject.?status.?conditions.orValue([]).filter(c, c.type == 'Provisioned').map(c, string(c.?message.orValue(''))).join()
{{- if eq $api.name "objectbucket" }}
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
{{- else if eq $api.name "postgresdatabase" }}
    - name: asksForRetention
      expression: oldObject.spec.?retainOnDelete.orValue(true) || oldObject.spec.?deletionProtection.orValue(false)
    - name: isBeingCreatedOnRDS
      expression: >-
        !oldObject.?status.?host.hasValue() && oldObject.spec.?crossplane.?resourceRefs.orValue([]).exists(ref, ref.kind == 'Instance')
  validations:
    - expression: variables.onDelete != 'Delete'
      messageExpression: "'Deleting this order deletes the database ' + oldObject.metadata.name + ' with all its data.'"
    - expression: variables.onDelete != 'Delete' || !variables.isBeingCreatedOnRDS
      message: RDS may still be creating the instance. If the provider restarts before that ends, the instance stays in AWS.
    - expression: variables.onDelete != 'Delete' || !variables.message.contains('kubectl patch')
      messageExpression: "'The deletion will hang. The order says: ' + variables.message"
    - expression: variables.onDelete != 'Retain' || variables.asksForRetention
      messageExpression: "'Deleting this order keeps the database, although spec.retainOnDelete is false. The order says: ' + variables.message"
{{- else }}
  validations:
    - expression: variables.onDelete != 'Delete'
      messageExpression: "'Deleting this order deletes the namespace ' + oldObject.metadata.name + ' with all that is in it.'"
    - expression: variables.onDelete != 'Retain' || oldObject.spec.?retainOnDelete.orValue(true)
      messageExpression: "'Deleting this order keeps the namespace. The order says: ' + variables.message"
{{- end }}
---
{{ include "binding" (list $api $name) }}
  validationActions: [Warn]
{{- if eq $api.name "postgresdatabase" }}
---
{{ include "policy" (list $api "postgresdatabase-namespace-warning") }}
spec:
  {{ include "forEachInNamespace" (list (print $p.group "/v1alpha1") "PostgresDatabase") }}
  variables:
    - name: goesWithIt
      expression: params != null && params.?status.?onDelete.orValue('') == 'Delete'
  validations:
    - expression: "!variables.goesWithIt"
      messageExpression: "'Deleting this namespace deletes the database ' + params.metadata.name + ' with all its data.'"
---
{{ include "binding" (list $api "postgresdatabase-namespace-warning") }}
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions: [Warn]
{{- end }}
{{- end }}{{ end }}
