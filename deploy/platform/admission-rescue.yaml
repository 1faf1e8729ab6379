# A team may save its own full bucket after it has deleted the order. That needs
# the verb patch, which alone would let it bypass the API. So the role is in this
# file, with the policy that limits it. Never apply or keep one without the other.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-rescue
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [s3.aws.m.upbound.io]
        apiVersions: ["*"]
        resources: [buckets]
        operations: [UPDATE]
  matchConditions:
    # Crossplane, the provider, the garbage collector and the platform team also have update.
    # A GitOps controller has too, but it applies what teams write. Packaging adds GITOPS_USERS.
    - name: is-a-team
      expression: >-
        !authorizer.requestResource.check('update').allowed() ||
        oldObject.metadata.?labels[?'objectbucket.fn.crossplane.io/bucket'].hasValue() &&
        ['system:serviceaccount:argocd', 'system:serviceaccount:flux-system', 'system:serviceaccount:openshift-gitops',
        'system:serviceaccount:kube-system:argocd-manager'].exists(user, (request.userInfo.username + ':').startsWith(user + ':'))
  variables:
    - name: spec
      expression: dyn(object.spec)
    - name: oldSpec
      expression: dyn(oldObject.spec)
    - name: keepsSpec
      expression: >-
        size(variables.spec) == size(variables.oldSpec) &&
        variables.spec.all(field, field in variables.oldSpec && (field == 'managementPolicies' || variables.spec[field] == variables.oldSpec[field]))
    - name: keepsMetadata
      expression: >-
        ['labels', 'annotations', 'finalizers', 'ownerReferences', 'generateName'].all(field,
        dyn(object.metadata)[?field] == dyn(oldObject.metadata)[?field])
  validations:
    - expression: >-
        has(oldObject.metadata.deletionTimestamp) && variables.spec.managementPolicies == ['Observe'] &&
        variables.keepsSpec && variables.keepsMetadata
      reason: Forbidden
      message: >-
        You can only set spec.managementPolicies to ["Observe"], and only on a Bucket that is being deleted.
        For any other change, edit its ObjectBucket.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-rescue
spec:
  policyName: objectbucket-rescue
  validationActions: [Deny]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: objectbucket-rescue
  labels:
    # The members of a TenantNamespace get this role through theirs.
    objectbucket.fn.crossplane.io/aggregate-to-member: "true"
  annotations:
    # Argo CD then creates it after the policy, and deletes it before.
    argocd.argoproj.io/sync-wave: "1"
rules:
  - apiGroups: [s3.aws.m.upbound.io]
    resources: [buckets]
    verbs: [patch]
