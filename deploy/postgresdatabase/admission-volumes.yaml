# A team can delete claims in its namespace, and kubectl delete pvc --all would take a database's too.
# Such a claim stays until its pod restarts, so the loss would show only later.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-volumes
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
    # A GitOps controller may do much, but it applies what teams write. Packaging adds GITOPS_USERS.
    - name: isGitOps
      expression: >-
        ['system:serviceaccount:argocd', 'system:serviceaccount:flux-system', 'system:serviceaccount:openshift-gitops',
        'system:serviceaccount:kube-system:argocd-manager'].exists(user, (request.userInfo.username + ':').startsWith(user + ':'))
  validations:
    # This is true for the operator, the platform team and Kubernetes' own collectors.
    - expression: >-
        !variables.isGitOps && authorizer.group('postgresql.cnpg.io').resource('clusters').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: >-
        'This volume holds the data of the PostgresDatabase ' + oldObject.metadata.labels['objectbucket.fn.crossplane.io/database'] +
        '. To delete that database, apply its order with spec.retainOnDelete false, and then delete the order.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: postgresdatabase-volumes
spec:
  policyName: postgresdatabase-volumes
  validationActions: [Deny]
