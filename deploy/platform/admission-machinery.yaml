# spec.crossplane selects the Composition and its revision. It also lists the
# resources that the function trusts. Teams must not write it, except to choose
# the backend of a new order.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-machinery
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [objectbuckets]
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
    - name: backends
      expression: "['aws']"
    # The API server adds the update policy to any spec.crossplane.
    - name: onlyChoosesBackend
      expression: >-
        has(object.spec.crossplane) && dyn(object.spec.crossplane).all(field, field in ['compositionSelector', 'compositionUpdatePolicy']) &&
        object.spec.crossplane.?compositionUpdatePolicy.orValue('Automatic') == 'Automatic' &&
        variables.backends.exists(name, object.spec.crossplane.?compositionSelector.?matchLabels.orValue({}) == {'backend': name})
    - name: keepsMachinery
      expression: >-
        oldObject == null ? !has(object.spec.crossplane) || variables.onlyChoosesBackend : object.spec.?crossplane == oldObject.spec.?crossplane
    - name: keepsPause
      expression: >-
        object.metadata.?annotations[?'crossplane.io/paused'].orValue('') ==
        (oldObject == null ? '' : oldObject.metadata.?annotations[?'crossplane.io/paused'].orValue(''))
  validations:
    - expression: variables.keepsMachinery || variables.isPlatform
      reason: Forbidden
      messageExpression: >-
        'spec.crossplane belongs to the platform. Leave it out of your manifest, and use kubectl apply or edit, not replace. ' +
        'A new order can have only compositionSelector.matchLabels.backend there, with ' + variables.backends.join(' or ') + '. Keep that as the order was created.'
    - expression: variables.keepsPause || variables.isPlatform
      reason: Forbidden
      message: Only the platform can pause an order, since a paused order keeps access that the platform has withdrawn.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-machinery
spec:
  policyName: objectbucket-machinery
  validationActions: [Deny]
