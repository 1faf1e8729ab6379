# All copies of an order travel in one request, and Crossplane stops at the first one that it
# cannot identify. So one team could stop the order for all. A team can still make a small edit
# to its copy, which the order then undoes.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: configmapsync-copies
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
        - {key: objectbucket.fn.crossplane.io/sync, operator: Exists}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    # Crossplane, the platform team and Kubernetes' own collectors can delete the order anyway.
    # A GitOps controller can too, but it applies what teams write. Packaging adds GITOPS_USERS.
    - name: not-the-platform
      expression: >-
        ['system:serviceaccount:argocd', 'system:serviceaccount:flux-system', 'system:serviceaccount:openshift-gitops',
        'system:serviceaccount:kube-system:argocd-manager'].exists(user, (request.userInfo.username + ':').startsWith(user + ':')) ||
        !authorizer.group('platform.example.com').resource('configmapsyncs').check('delete').allowed()
  variables:
    - name: label
      expression: "'objectbucket.fn.crossplane.io/sync'"
    - name: wasCopy
      expression: oldObject != null && variables.label in oldObject.metadata.?labels.orValue({})
    - name: isCopy
      expression: object != null && variables.label in object.metadata.?labels.orValue({})
    - name: isEdit
      expression: variables.wasCopy && variables.isCopy
    # The function trusts these entries. Crossplane rewrites them if its own is gone, and stops the run if that fails.
    - name: crossplanesManagers
      expression: >-
        !variables.isEdit ? [] : [oldObject, object].map(o, o.metadata.?managedFields.orValue([]).map(entry,
        entry.manager.startsWith('apiextensions.crossplane.io/composed') || entry.manager == 'before-first-apply', entry.manager + entry.operation))
  validations:
    - expression: variables.wasCopy
      reason: Forbidden
      message: Only a ConfigMapSync can set the label objectbucket.fn.crossplane.io/sync. Remove it.
    # A team can delete or keep what a deleted order has left.
    - expression: >-
        !variables.wasCopy || variables.isCopy || !oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'ConfigMapSync')
      reason: Forbidden
      message: This ConfigMap is a copy that a ConfigMapSync keeps. To be rid of it, ask the platform team to leave out your namespace.
    - expression: >-
        !variables.isEdit || variables.crossplanesManagers[0] == variables.crossplanesManagers[1] &&
        object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences &&
        object.metadata.?finalizers == oldObject.metadata.?finalizers &&
        object.?immutable.orValue(false) == oldObject.?immutable.orValue(false) &&
        [variables.label, 'crossplane.io/composite'].all(key, object.metadata.labels[?key] == oldObject.metadata.labels[?key]) &&
        object.metadata.?annotations[?'crossplane.io/composition-resource-name'] ==
        oldObject.metadata.?annotations[?'crossplane.io/composition-resource-name']
      reason: Forbidden
      message: This ConfigMap is a copy that a ConfigMapSync made. Leave its owners, its finalizers, immutable and Crossplane's metadata as they are.
    # This measures the whole object as text, with its annotations and managedFields.
    - expression: "!variables.isEdit || size(bytes('%s'.format([object]))) <= 16384"
      reason: Forbidden
      message: This ConfigMap is a copy that a ConfigMapSync made, and you can edit one only up to 16 KiB. Edit the source instead.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: configmapsync-copies
spec:
  policyName: configmapsync-copies
  validationActions: [Deny]
