# Deleting a Cluster deletes its volumes, whatever its order says. So a retained one
# goes only once an order has ended its retention.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-clusters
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
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: postgresdatabase-clusters
spec:
  policyName: postgresdatabase-clusters
  validationActions: [Deny]
---
# Deleting a namespace deletes its Clusters. Kubernetes runs this policy once for each, so it needs no order.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-clusters-namespace
spec:
  # With Fail, no namespace could be deleted while CloudNativePG is missing.
  failurePolicy: Ignore
  paramKind:
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [DELETE]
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
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: postgresdatabase-clusters-namespace
spec:
  policyName: postgresdatabase-clusters-namespace
  paramRef:
    selector:
      matchExpressions:
        - {key: objectbucket.fn.crossplane.io/database, operator: Exists}
    parameterNotFoundAction: Allow
  validationActions: [Deny]
