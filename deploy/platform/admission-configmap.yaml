# Crossplane identifies an order's ConfigMap by its name and an annotation. A team
# could block the order by changing or replacing the ConfigMap. The team would then
# keep access that the platform has withdrawn.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-configmap
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
        - {key: crossplane.io/composite, operator: Exists}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE, DELETE]
  matchConditions:
    - name: composed-by-an-order
      expression: >-
        oldObject.metadata.?ownerReferences.orValue([]).exists(owner,
        owner.kind == 'ObjectBucket' && oldObject.metadata.name == owner.name + '-bucket')
  variables:
    # A GitOps controller may do much, but it applies what teams write. Packaging adds GITOPS_USERS.
    - name: isGitOps
      expression: >-
        ['system:serviceaccount:argocd', 'system:serviceaccount:flux-system', 'system:serviceaccount:openshift-gitops',
        'system:serviceaccount:kube-system:argocd-manager'].exists(user, (request.userInfo.username + ':').startsWith(user + ':'))
    # This is true for Crossplane, the platform team and Kubernetes' own collectors.
    - name: isPlatform
      expression: >-
        !variables.isGitOps && authorizer.group('s3.aws.m.upbound.io').resource('buckets').namespace(request.namespace).check('delete').allowed()
    - name: staysComposed
      expression: >-
        object != null && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences &&
        object.metadata.?labels[?'crossplane.io/composite'] == oldObject.metadata.?labels[?'crossplane.io/composite'] &&
        object.metadata.?annotations[?'crossplane.io/composition-resource-name'] ==
        oldObject.metadata.?annotations[?'crossplane.io/composition-resource-name'] &&
        !object.?immutable.orValue(false)
  validations:
    - expression: variables.staysComposed || variables.isPlatform
      reason: Forbidden
      message: This ConfigMap belongs to an ObjectBucket and goes with it. Leave it, its owner and its crossplane.io metadata as they are.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-configmap
spec:
  policyName: objectbucket-configmap
  validationActions: [Deny]
