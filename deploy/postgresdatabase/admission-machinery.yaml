# spec.crossplane selects the Composition and its revision. It also lists the
# resources that the function trusts. Teams must not write it, except to choose
# the backend of a new order.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-machinery
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [postgresdatabases]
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
      expression: "['cnpg']"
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
    # This is the Composition that would not know the order's database.
    - name: otherComposition
      expression: >-
        oldObject == null ? [] : oldObject.spec.?crossplane.?resourceRefs.orValue([]).map(ref,
        ref.kind in ['Cluster', 'Instance'], ref.kind == 'Cluster' ? 'postgresdatabase-aws' : 'postgresdatabase-cnpg')
  validations:
    - expression: variables.keepsMachinery || variables.isPlatform
      reason: Forbidden
      messageExpression: >-
        'spec.crossplane belongs to the platform. Leave it out of your manifest, and use kubectl apply or edit, not replace. ' +
        'A new order can have only compositionSelector.matchLabels.backend there, with ' + variables.backends.join(' or ') + '. Keep that as the order was created.'
    - expression: variables.keepsPause || variables.isPlatform
      reason: Forbidden
      message: Only the platform can pause an order, since a paused order gets no retention and no change of the settings.
    - expression: >-
        !(object.spec.?crossplane.?compositionRef.?name.orValue('') in variables.otherComposition) ||
        object.spec.crossplane.?compositionRef == oldObject.spec.crossplane.?compositionRef
      message: An order never changes its backend. Make a new order on the other one, and copy the data.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: postgresdatabase-machinery
spec:
  policyName: postgresdatabase-machinery
  validationActions: [Deny]
