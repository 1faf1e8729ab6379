{{- include "platform" . }}{{ $p := .Platform }}
{{- range $api := $p.apis }}

{{- /* Each backend has a guard of its own, which stays if the backend is switched off. */}}
{{- $own := list (print $api.plural "." $p.group) }}
{{- if $p.packaging }}{{ $own = prepend $own (print "configuration-" $api.name) }}{{ end }}
{{- $guards := dict (print $api.name "-uninstall") $own }}
{{- range $b := $api.backends }}{{ if $b.dataCRD }}
  {{- $names := list $b.dataCRD }}
  {{- range $b.providers }}{{ $names = append $names (index $p.packages .).name }}{{ end }}
  {{- $_ := set $guards (print $api.name "-uninstall-" $b.name) $names }}
{{- end }}{{ end }}
{{- $eks := index $p.packages "provider-aws-eks" }}
{{- if and $eks (eq $api.name "tenantnamespace") }}{{ $_ := set $guards "tenantnamespace-uninstall-eks" (list $eks.name) }}{{ end }}

{{- range $name, $guarded := $guards }}
{{- /* With the finalizer, a guard stays in force when kubectl delete takes everything. */}}
{{- $object := list $api $name (include "neverPruned" .) "finalizers: [objectbucket.fn.crossplane.io/uninstall]"
    (printf "labels: {objectbucket.fn.crossplane.io/guards: %s}" $api.name) }}
---
# File: deploy/{{ $api.configurationFile }}
# Deleting the API deletes every order, at once or when it is installed again.
{{ include "policy" $object }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [pkg.crossplane.io, apiextensions.crossplane.io, apiextensions.k8s.io]
        apiVersions: ["*"]
        resources: [configurations, providers, compositeresourcedefinitions, customresourcedefinitions]
        operations: [DELETE]
  validations:
    - expression: >-
        !(oldObject.metadata.name in {{ include "names" $guarded }})
      reason: Forbidden
      message: >-
        Deleting this can delete every {{ $api.kind }}, or what it holds. If you have deleted other parts of the API by mistake, install them again.
        To remove the API on purpose, first lift its guards, as in "Removing an API" in docs/install.md.
---
{{ include "binding" $object }}
  validationActions: [Deny]
{{- end }}
{{- end }}
