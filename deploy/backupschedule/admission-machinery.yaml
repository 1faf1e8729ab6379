# spec.crossplane selects the Composition and its revision. It also lists the
# resources that the function trusts. Teams must not write it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: backupschedule-machinery
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [backupschedules]
        operations: [CREATE, UPDATE]
  variables:
    # A GitOps controller may do much, but it applies what teams write. Packaging adds GITOPS_USERS.
    - name: isGitOps
      expression: >-
        ['system:serviceaccount:argocd', 'system:serviceaccount:flux-system', 'system:serviceaccount:openshift-gitops',
        'system:serviceaccount:kube-system:argocd-manager'].exists(user, (request.userInfo.username + ':').startsWith(user + ':'))
    # Crossplane and the platform team can edit Compositions anyway.
    - name: isPlatform
      expression: >-
        !variables.isGitOps &&
        authorizer.group('apiextensions.crossplane.io').resource('compositions').check('update').allowed()
  validations:
    - expression: "(oldObject == null ? !has(object.spec.crossplane) : object.spec.?crossplane == oldObject.spec.?crossplane) || variables.isPlatform"
      reason: Forbidden
      message: spec.crossplane belongs to the platform. Leave it out of your manifest, and use kubectl apply or edit, not replace.
    - expression: >-
        object.metadata.?annotations[?'crossplane.io/paused'].orValue('') ==
        (oldObject == null ? '' : oldObject.metadata.?annotations[?'crossplane.io/paused'].orValue('')) || variables.isPlatform
      reason: Forbidden
      message: Only the platform can pause an order, since a paused one reports no failed backup. Use spec.suspend.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: backupschedule-machinery
spec:
  policyName: backupschedule-machinery
  validationActions: [Deny]
