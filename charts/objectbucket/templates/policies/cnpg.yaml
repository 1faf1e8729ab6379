{{- include "platform" . }}{{ $p := .Platform }}{{ $api := $p.api.postgresdatabase }}
{{- if $p.backend.cnpg }}
---
# File: deploy/postgresdatabase/admission-cnpg.yaml
# Both backends share one XRD, so this policy refuses what only RDS has.
{{ include "policy" (list $api "postgresdatabase-cnpg") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    {{ include "forOrders" (list $p $api "CREATE, UPDATE") }}
  variables:
    - name: defaultBackend
      expression: "'{{ first $api.backendNames }}'"
    - name: inCluster
      expression: >-
        object.spec.?crossplane.?compositionRef.?name.orValue('postgresdatabase-' +
        object.spec.?crossplane.?compositionSelector.?matchLabels[?'backend'].orValue(variables.defaultBackend)) == 'postgresdatabase-cnpg'
    # An order that is older than this policy can still get retention.
    - name: addsRegion
      expression: has(object.spec.region) && (oldObject == null || !has(oldObject.spec.region))
  validations:
    - expression: "!variables.inCluster || !variables.addsRegion"
      message: spec.region is only for RDS, and this database runs in the cluster. Remove it.
---
{{ include "binding" (list $api "postgresdatabase-cnpg") }}
  validationActions: [Deny]
---
# File: deploy/postgresdatabase/admission-clusters.yaml
# Deleting a Cluster deletes its volumes, whatever its order says. So a retained one
# goes only once an order has ended its retention.
{{ include "policy" (list $api "postgresdatabase-clusters") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
        - {key: objectbucket.fn.crossplane.io/database, operator: Exists}
    resourceRules:
      - apiGroups: [postgresql.cnpg.io]
        apiVersions: ["*"]
        resources: [clusters]
        operations: [DELETE]
  variables:
    - name: isRetained
      expression: oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'Namespace')
    # No order can ever take over a copy that was restored into another namespace.
    - name: isCopy
      expression: "!oldObject.metadata.?annotations[?'objectbucket.fn.crossplane.io/database'].orValue(request.namespace + '/').startsWith(request.namespace + '/')"
  validations:
    - expression: "!variables.isRetained || variables.isCopy || has(namespaceObject.metadata.deletionTimestamp)"
      reason: Forbidden
      messageExpression: >-
        'This Cluster is the retained PostgresDatabase ' + oldObject.metadata.labels['objectbucket.fn.crossplane.io/database'] +
        '. To delete that database, apply its order with spec.retainOnDelete false, and then delete the order.'
---
{{ include "binding" (list $api "postgresdatabase-clusters") }}
  validationActions: [Deny]
---
# Deleting a namespace deletes its Clusters. Kubernetes runs this policy once for each, so it needs no order.
{{ include "policy" (list $api "postgresdatabase-clusters-namespace") }}
spec:
  {{ include "forEachInNamespace" (list "postgresql.cnpg.io/v1" "Cluster") }}
  variables:
    # This is false for a copy from another namespace, which no order can take over.
    - name: isOwnDatabase
      expression: >-
        params != null && params.metadata.?annotations[?'objectbucket.fn.crossplane.io/database'].orValue('').startsWith(oldObject.metadata.name + '/')
    - name: owners
      expression: params.metadata.?ownerReferences.orValue([])
    # A Cluster without a controller was restored, or its order was deleted with --cascade=orphan.
    - name: isRetained
      expression: variables.owners.exists(owner, owner.kind == 'Namespace') || !variables.owners.exists(owner, owner.?controller.orValue(false))
    # Deletion has already started. Refusing would save nothing, and the namespace would hang.
    - name: isTooLate
      expression: has(oldObject.metadata.deletionTimestamp)
  validations:
    - expression: "!variables.isOwnDatabase || !variables.isRetained || variables.isTooLate"
      reason: Forbidden
      messageExpression: >-
        'This namespace has the retained PostgresDatabase ' + params.metadata.labels['objectbucket.fn.crossplane.io/database'] +
        ', which would be deleted with all its data. If you want that, apply its order with spec.retainOnDelete false, ' +
        'wait until status.onDelete says Delete, and then delete the namespace.'
---
{{ include "binding" (list $api "postgresdatabase-clusters-namespace") }}
  paramRef:
    selector:
      matchExpressions:
        - {key: objectbucket.fn.crossplane.io/database, operator: Exists}
    parameterNotFoundAction: Allow
  validationActions: [Deny]
---
# File: deploy/postgresdatabase/admission-volumes.yaml
# A team can delete claims in its namespace, and kubectl delete pvc --all would take a database's too.
# Such a claim stays until its pod restarts, so the loss would show only later.
{{ include "policy" (list $api "postgresdatabase-volumes") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
        - {key: objectbucket.fn.crossplane.io/database, operator: Exists}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumeclaims]
        operations: [DELETE]
  variables:
    - name: isGitOps
      expression: >-
        {{ include "isGitOps" $ }}
  validations:
    # This is true for the operator, the platform team and Kubernetes' own collectors.
    - expression: >-
        !variables.isGitOps && authorizer.group('postgresql.cnpg.io').resource('clusters').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: >-
        'This volume holds the data of the PostgresDatabase ' + oldObject.metadata.labels['objectbucket.fn.crossplane.io/database'] +
        '. To delete that database, apply its order with spec.retainOnDelete false, and then delete the order.'
---
{{ include "binding" (list $api "postgresdatabase-volumes") }}
  validationActions: [Deny]
{{- end }}
