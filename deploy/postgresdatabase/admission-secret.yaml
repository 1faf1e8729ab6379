# Crossplane identifies an order's Secret by its name and an annotation. A team could block the
# order by changing or replacing the Secret. Retention and the settings would then not get through.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-secret
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
        - {key: crossplane.io/composite, operator: Exists}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [secrets]
        operations: [UPDATE, DELETE]
  matchConditions:
    - name: composed-by-an-order
      expression: >-
        oldObject.metadata.?ownerReferences.orValue([]).exists(owner,
        owner.kind == 'PostgresDatabase' && oldObject.metadata.name == owner.name + '-postgres')
  variables:
    # A GitOps controller may do much, but it applies what teams write. Packaging adds GITOPS_USERS.
    - name: isGitOps
      expression: >-
        ['system:serviceaccount:argocd', 'system:serviceaccount:flux-system', 'system:serviceaccount:openshift-gitops',
        'system:serviceaccount:kube-system:argocd-manager'].exists(user, (request.userInfo.username + ':').startsWith(user + ':'))
    # This is true for Crossplane, the platform team and Kubernetes' own collectors.
    - name: isPlatform
      expression: >-
        !variables.isGitOps && authorizer.group('apiextensions.crossplane.io').resource('compositions').check('delete').allowed()
    - name: staysComposed
      expression: >-
        object != null && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences &&
        object.metadata.?labels[?'crossplane.io/composite'] == oldObject.metadata.?labels[?'crossplane.io/composite'] &&
        ['crossplane.io/composition-resource-name', 'objectbucket.fn.crossplane.io/database'].all(key,
        object.metadata.?annotations[?key] == oldObject.metadata.?annotations[?key]) &&
        !object.?immutable.orValue(false)
  validations:
    - expression: variables.staysComposed || variables.isPlatform
      reason: Forbidden
      message: This Secret belongs to a PostgresDatabase and goes with it. Leave it, its owner and its crossplane.io metadata as they are.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: postgresdatabase-secret
spec:
  policyName: postgresdatabase-secret
  validationActions: [Deny]
