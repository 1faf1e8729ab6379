{{- include "platform" . }}{{ $p := .Platform }}
{{- $harmOfPausing := dict
    "objectbucket" "a paused order keeps access that the platform has withdrawn."
    "postgresdatabase" "a paused order gets no retention and no change of the settings."
    "backupschedule" "a paused one reports no failed backup. Use spec.suspend." }}
{{- range $api := $p.apis }}{{ if $api.isNamespaced }}
{{- $name := print $api.name "-machinery" }}
---
# File: deploy/{{ $api.folder }}/admission-machinery.yaml
# spec.crossplane selects the Composition and its revision. It also lists the
# resources that the function trusts. Teams must not write it.
{{ include "policy" (list $api $name) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    {{ include "forOrders" (list $p $api "CREATE, UPDATE") }}
  variables:
    - name: isGitOps
      expression: >-
        {{ include "isGitOps" $ }}
    # Crossplane and the platform team can edit Compositions anyway.
    - name: isPlatform
      expression: >-
        !variables.isGitOps &&
        authorizer.group('apiextensions.crossplane.io').resource('compositions').check('update').allowed()
    {{- if $api.hasChoice }}
    - name: backends
      expression: "{{ include "names" $api.backendNames }}"
    # A new order may choose its backend. The API server adds the update policy to any spec.crossplane.
    - name: onlyChoosesBackend
      expression: >-
        has(object.spec.crossplane) && dyn(object.spec.crossplane).all(field, field in ['compositionSelector', 'compositionUpdatePolicy']) &&
        object.spec.crossplane.?compositionUpdatePolicy.orValue('Automatic') == 'Automatic' &&
        variables.backends.exists(name, object.spec.crossplane.?compositionSelector.?matchLabels.orValue({}) == {'backend': name})
    {{- end }}
    - name: keepsMachinery
      expression: >-
        oldObject == null ? !has(object.spec.crossplane){{ if $api.hasChoice }} || variables.onlyChoosesBackend{{ end }} :
        object.spec.?crossplane == oldObject.spec.?crossplane
    - name: keepsPause
      expression: >-
        object.metadata.?annotations[?'crossplane.io/paused'].orValue('') ==
        (oldObject == null ? '' : oldObject.metadata.?annotations[?'crossplane.io/paused'].orValue(''))
    {{- if eq $api.name "postgresdatabase" }}
    # This is the Composition that would not know the order's database.
    - name: otherComposition
      expression: >-
        oldObject == null ? [] : oldObject.spec.?crossplane.?resourceRefs.orValue([]).map(ref,
        ref.kind in ['Cluster', 'Instance'], ref.kind == 'Cluster' ? 'postgresdatabase-aws' : 'postgresdatabase-cnpg')
    {{- end }}
  validations:
    - expression: variables.keepsMachinery || variables.isPlatform
      reason: Forbidden
      messageExpression: >-
        'spec.crossplane belongs to the platform. Leave it out of your manifest, and use kubectl apply or edit, not replace.'
        {{- if $api.hasChoice }} +
        ' A new order can have only compositionSelector.matchLabels.backend there, with ' + variables.backends.join(' or ') +
        '. Keep that as the order was created.'
        {{- end }}
    - expression: variables.keepsPause || variables.isPlatform
      reason: Forbidden
      message: Only the platform can pause an order, since {{ index $harmOfPausing $api.name }}
    {{- if eq $api.name "postgresdatabase" }}
    - expression: >-
        !(object.spec.?crossplane.?compositionRef.?name.orValue('') in variables.otherComposition) ||
        object.spec.crossplane.?compositionRef == oldObject.spec.crossplane.?compositionRef
      message: An order never changes its backend. Make a new order on the other one, and copy the data.
    {{- end }}
---
{{ include "binding" (list $api $name) }}
  validationActions: [Deny]
{{- end }}{{ end }}
