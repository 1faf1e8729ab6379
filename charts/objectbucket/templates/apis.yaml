{{- include "platform" . }}{{ $p := .Platform }}
{{- range $api := $p.apis }}

{{- $xrd := $.Files.Get (printf "generated/definitions/%s.yaml" $api.name) | fromYaml }}
{{- $_ := set $xrd.spec "group" $p.group }}
{{- $_ = set $xrd.spec "defaultCompositionRef" (dict "name" (first $api.backends).composition) }}
{{- $spec := (first $xrd.spec.versions).schema.openAPIV3Schema.properties.spec.properties }}
{{- with $spec.region }}
  {{- $_ = set . "enum" $.Values.regions }}
  {{- if .default }}{{ $_ = set . "default" $p.defaultRegion }}{{ end }}
{{- end }}
{{- with $spec.replication }}{{ $_ = set .properties.region "enum" $.Values.regions }}{{ end }}
{{- $hasOwnPattern := and $p.costCenterPattern $spec.costCenter }}
{{- if $hasOwnPattern }}
  {{- $form := print "a string that matches " $p.costCenterPattern }}
  {{- $_ = set $spec.costCenter "description" (replace "4 to 6 digits, in quotes" $form $spec.costCenter.description) }}
  {{- /* This is the limit of a tag's value. */}}
  {{- $_ = set $spec.costCenter "maxLength" 256 }}
  {{- $_ = set $spec.costCenter "x-kubernetes-validations" (list (dict
      "rule" (printf "self.matches(r'%s')" $p.wholeCostCenter) "message" (print "write " $form))) }}
{{- end }}
---
# File: package/{{ $api.package }}/definition.yaml
apiVersion: {{ $xrd.apiVersion }}
kind: {{ $xrd.kind }}
{{ include "metadata" (list $api (print $api.plural "." $p.group)) }}
spec:
  {{- toYaml $xrd.spec | nindent 2 }}

{{- range $i, $b := $api.backends }}
{{- $metadata := dict }}
{{- if $api.hasChoice }}{{ $_ = set $metadata "labels" (dict "backend" $b.name) }}{{ end }}
{{- /* This tells check, diff and preview whether the XRD's default is an API's second backend. */}}
{{- if ne $b.compositionFile "composition.yaml" }}
  {{- $_ = set $metadata "annotations" (dict "objectbucket.fn.crossplane.io/default" (eq $i 0 | toString)) }}
{{- end }}
---
# File: package/{{ $api.package }}/{{ $b.compositionFile }}
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
{{ include "metadata" (list $api $b.composition (toYaml $metadata)) }}
spec:
  compositeTypeRef:
    apiVersion: {{ $p.group }}/v1alpha1
    kind: {{ $api.kind }}
  mode: Pipeline
  pipeline:
    - step: {{ $api.name }}
      functionRef:
        name: {{ $p.function.name }}
      input:
        apiVersion: objectbucket.fn.crossplane.io/v1beta1
        kind: {{ $b.input }}
        environmentConfig: {{ $b.config }}
        {{- if $hasOwnPattern }}
        costCenterPattern: '{{ $p.costCenterPattern }}'
        {{- end }}
        {{- if hasKey $b.fields "regions" }}
        regions:
          {{- toYaml $.Values.regions | nindent 10 }}
        {{- end }}
        {{- if or (hasKey $b.fields "regions") (hasKey $b.fields "defaultRegion") }}
        defaultRegion: {{ $p.defaultRegion }}
        {{- end }}
        {{- if hasKey $b.fields "jobImage" }}
        # A Job copies its program from the function's image.
        jobImage: {{ $p.image }}
        {{- end }}

{{- with $b.activates }}
---
# File: package/{{ $api.package }}/activation.yaml
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
{{ include "metadata" (list $api $api.name) }}
spec:
  activate:
    {{- toYaml . | nindent 4 }}
{{- end }}

{{- range $rules := prepend ($b.settings.tenants | default list) $b.settings }}
  {{- range $rules.regions }}
    {{- include "require" (list (print "regions, in the settings of " $api.name ",") . (join "|" $.Values.regions) "only regions from the value regions") }}
  {{- end }}
  {{- range $rules.costCenters }}
    {{- include "require" (list (print "costCenters, for " $api.name ",") . $p.wholeCostCenter "values that match costCenterPattern") }}
  {{- end }}
{{- end }}
---
# File: deploy/{{ $api.folder }}/{{ $b.configFile }}
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
{{ include "metadata" (list $api $b.config) }}
{{- if $p.packaging }}
{{ include "blankSettings" (list $p $b) }}
{{- else }}
data:
  {{- toYaml $b.settings | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}
