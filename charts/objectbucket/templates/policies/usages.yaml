{{- include "platform" . }}{{ $p := .Platform }}
{{- $guarded := fromYaml `
aws:
  groups: [s3.aws.m.upbound.io, eks.aws.m.upbound.io]
  mayGo: size(oldObject.metadata.?ownerReferences.orValue([])) == 0
rds:
  groups: [rds.aws.m.upbound.io, ec2.aws.m.upbound.io]
  mayGo: "!oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.apiVersion.matches('^(rds|ec2)[.]aws[.]m[.]'))"
` }}
{{- range $api := $p.apis }}{{ range $b := $api.backends }}{{ with index $guarded $b.name }}
{{- $name := print $api.name "-usages" }}
---
# File: deploy/{{ $api.folder }}/admission-usages.yaml
# A provider needs a ProviderConfigUsage to work on a managed resource, and a namespace that is being
# deleted accepts no new one. If Kubernetes deleted the usages first, the namespace would hang forever.
{{ include "policy" (list $api $name) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [aws.m.upbound.io]
        apiVersions: ["*"]
        resources: [providerconfigusages]
        operations: [DELETE]
  matchConditions:
    - name: by-the-namespace-controller
      expression: request.userInfo.username == 'system:serviceaccount:kube-system:namespace-controller'
  validations:
    # The garbage collector deletes a usage after its owner. It would never delete one that has no owner.
    - expression: {{ quote .mayGo }}
      reason: Forbidden
      message: The provider needs this usage to delete its managed resource. It goes by itself after that resource.
---
{{ include "binding" (list $api $name) }}
  validationActions: [Deny]
{{- $name = print $api.name "-foreground" }}
---
# Deleting a managed resource in the foreground deletes its usage first. Crossplane and the garbage collector both do that.
{{ include "policy" (list $api $name) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [{{ join ", " .groups }}]
        apiVersions: ["*"]
        resources: ["*"]
        operations: [DELETE]
  matchConditions:
    - name: in-the-foreground
      expression: request.?options.?propagationPolicy.orValue('') == 'Foreground'
  validations:
    - expression: "!has(namespaceObject.metadata.deletionTimestamp)"
      reason: Forbidden
      message: This resource goes with its namespace. Deleting it in the foreground now would make it hang.
---
{{ include "binding" (list $api $name) }}
  validationActions: [Deny]
{{- end }}{{ end }}{{ end }}
