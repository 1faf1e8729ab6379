# These policies refuse nothing. They add a warning to kubectl's answer, also with --dry-run=server.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-warning
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [postgresdatabases]
        operations: [DELETE]
  variables:
    - name: onDelete
      expression: oldObject.?status.?onDelete.orValue('')
    - name: asksForRetention
      expression: oldObject.spec.?retainOnDelete.orValue(true) || oldObject.spec.?deletionProtection.orValue(false)
    # Once the order is gone, nothing else shows this.
    - name: message
      expression: >-
        oldObject.?status.?conditions.orValue([]).filter(c, c.type == 'Provisioned').map(c, string(c.?message.orValue(''))).join()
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: postgresdatabase-warning
spec:
  policyName: postgresdatabase-warning
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-namespace-warning
spec:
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
    - name: goesWithIt
      expression: params != null && params.?status.?onDelete.orValue('') == 'Delete'
  validations:
    - expression: "!variables.goesWithIt"
      messageExpression: "'Deleting this namespace deletes the database ' + params.metadata.name + ' with all its data.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: postgresdatabase-namespace-warning
spec:
  policyName: postgresdatabase-namespace-warning
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions: [Warn]
