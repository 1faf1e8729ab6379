{{- include "platform" . }}{{ $p := .Platform }}{{ $api := $p.api.configmapsync }}
{{- if $api.isRendered }}
---
# File: deploy/configmapsync/admission-copies.yaml
# All copies of an order travel in one request, and Crossplane stops at the first one that it
# cannot identify. So one team could stop the order for all. A team can still make a small edit
# to its copy, which the order then undoes.
{{ include "policy" (list $api "configmapsync-copies") }}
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
    # A GitOps controller can too, but it applies what teams write.
    - name: not-the-platform
      expression: >-
        {{ include "isGitOps" $ }} ||
        !authorizer.group('{{ $p.group }}').resource('configmapsyncs').check('delete').allowed()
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
{{ include "binding" (list $api "configmapsync-copies") }}
  validationActions: [Deny]
---
# File: deploy/configmapsync/admission-names.yaml
# Crossplane saves its reference to a copy before it makes the copy. If it then finds another
# ConfigMap under that name, it stops the whole order before the function runs. Deleting a
# ConfigMap that had the name starts such a run, so that name cannot be taken again either.
{{ include "policy" (list $api "configmapsync-names") }}
spec:
  # A missing XRD must not block every ConfigMap.
  failurePolicy: Ignore
  paramKind:
    apiVersion: {{ $p.group }}/v1alpha1
    kind: ConfigMapSync
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: not-a-copy
      expression: "!object.metadata.?labels[?'objectbucket.fn.crossplane.io/sync'].hasValue()"
    - name: takes-a-name
      expression: oldObject == null || oldObject.metadata.?labels[?'objectbucket.fn.crossplane.io/sync'].hasValue()
  validations:
    - expression: >-
        object.metadata.name != params.spec.sourceName ||
        !params.spec.?crossplane.?resourceRefs.orValue([]).exists(ref,
        ref.kind == 'ConfigMap' && ref.name == object.metadata.name && ref.?namespace.orValue('') == request.namespace) &&
        !(oldObject == null && params.?status.?skipped.orValue([]).exists(skip, skip.?namespace.orValue('') == request.namespace && skip.reason == 'NameTaken'))
      reason: Forbidden
      messageExpression: >-
        'The ConfigMapSync ' + params.metadata.name + ' keeps a copy of this name in this namespace. Choose another name, or first take the namespace out of that order.'
---
{{ include "binding" (list $api "configmapsync-names") }}
  validationActions: [Deny]
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
{{- end }}
