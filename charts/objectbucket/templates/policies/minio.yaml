{{- include "platform" . }}{{ $p := .Platform }}{{ $api := $p.api.objectbucket }}
{{- if $p.backend.minio }}
---
# File: deploy/platform/admission-minio.yaml
# Both backends share one XRD, so this policy refuses what only AWS has.
{{ include "policy" (list $api "objectbucket-minio") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    {{ include "forOrders" (list $p $api "CREATE, UPDATE") }}
  variables:
    - name: defaultBackend
      expression: "'{{ first $api.backendNames }}'"
    - name: composition
      expression: >-
        object.spec.?crossplane.?compositionRef.?name.orValue('objectbucket-' +
        object.spec.?crossplane.?compositionSelector.?matchLabels[?'backend'].orValue(variables.defaultBackend))
    - name: onMinIO
      expression: variables.composition == 'objectbucket-minio'
    # These are the fields of the new order, and then those of the old one.
    - name: lacking
      expression: >-
        [dyn(object.spec), oldObject == null ? dyn({}) : dyn(oldObject.spec)].map(spec,
        ['network', 'encryption', 'replication', 'inventory'].filter(field, field in spec) +
        ['events', 'metrics'].filter(field, field in spec && spec[field]) +
        ['policies', 'cors', 'notifications'].filter(field, field in spec && size(spec[field]) > 0) +
        ['roleArn', 'userArn', 'account', 'organizationPath', 'service'].filter(field,
        spec.?access.orValue([]).exists(grant, field in grant)).map(field, 'access[].' + field) +
        ['access[].namespace'].filter(field, spec.?access.orValue([]).exists(grant, 'namespace' in grant && grant['namespace'] != request.namespace)) +
        ['access[].prefix with ? or $'].filter(field, spec.?access.orValue([]).exists(grant, grant.?prefix.orValue('').matches('[?$]'))) +
        ['access[].serviceAccount that is too long for the name of its Secret'].filter(field,
        spec.?access.orValue([]).exists(grant, size(grant.?serviceAccount.orValue('')) + size(object.metadata.name) > 245)) +
        ['versioning.transitions'].filter(field, size(spec.?versioning.?transitions.orValue([])) > 0) +
        ['lifecycle[].transitions'].filter(field, spec.?lifecycle.orValue([]).exists(rule, size(rule.?transitions.orValue([])) > 0)) +
        ['tags with characters outside ASCII'].filter(field, 'tags' in spec && spec.tags.exists(key, !(key + spec.tags[key]).matches('^[ -~]*$'))))
    # An order that is older than this policy can still get retention.
    - name: added
      expression: variables.lacking[0].filter(field, !(field in variables.lacking[1]))
    - name: bucketGroups
      expression: >-
        oldObject == null ? [] :
        oldObject.spec.?crossplane.?resourceRefs.orValue([]).filter(ref, ref.kind == 'Bucket').map(ref, string(ref.apiVersion.split('.')[0]))
  validations:
    - expression: "!variables.onMinIO || size(variables.added) == 0"
      messageExpression: "'This is not available on MinIO, so remove it: spec.' + variables.added.join(', spec.')"
    - expression: "!variables.onMinIO || oldObject == null || has(oldObject.spec.objectLock) || !has(object.spec.objectLock)"
      message: >-
        spec.objectLock cannot be added, because MinIO turns Object Lock on only when it creates a bucket.
        Make a new order with objectLock, and copy the objects.
    - expression: >-
        size(variables.bucketGroups) == 0 || object.spec.?crossplane.?compositionRef == oldObject.spec.crossplane.?compositionRef ||
        !(variables.composition in ['objectbucket-aws', 'objectbucket-minio']) || (variables.onMinIO ? 'minio' : 's3') in variables.bucketGroups
      message: An order never changes its backend. Make a new order on the other one, and copy the objects.
---
{{ include "binding" (list $api "objectbucket-minio") }}
  validationActions: [Deny]
{{- end }}
