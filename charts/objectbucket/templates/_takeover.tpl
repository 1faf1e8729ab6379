{{/* These check objects that others have written: the packages before a move to the chart, or kubectl at any time. */}}

{{- define "isFromChart" -}}
{{ dig "metadata" "labels" "objectbucket.fn.crossplane.io/api" "" . }}
{{- end -}}

{{/*
Helm removes only what it has written. So a field from someone else that the values leave out would stay in force
unseen. This takes the installed object, its part, what the values have for that, and their key.
*/}}
{{- define "checkNothingUnseen" -}}
  {{- $installed := index . 0 }}{{ $part := index . 1 }}{{ $given := index . 2 }}{{ $key := index . 3 -}}
  {{- $fromOthers := dict -}}
  {{- range dig "metadata" "managedFields" list $installed -}}
    {{- if not (regexMatch "^(helm|objectbucket$)" .manager) -}}
      {{- $fromOthers = merge $fromOthers (dig "fieldsV1" (print "f:" $part) dict .) -}}
    {{- end -}}
  {{- end -}}
  {{- range $field, $value := omit (index $installed $part | default dict) "installation" -}}
    {{- $isFromOthers := or (not (include "isFromChart" $installed)) (hasKey $fromOthers (print "f:" $field)) -}}
    {{- if and $isFromOthers (ne (toJson $value) (toJson (index $given $field))) -}}
      {{- fail (printf "%s.%s differs from the %s %s, and Helm did not write it there. Set it to %s, or make the same change with kubectl edit first."
          $key $field $installed.kind $installed.metadata.name (toJson $value)) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{/* The values must keep the choices that the packages were built with. It takes the root and the API. */}}
{{- define "checkChoicesOfPackages" -}}
  {{- $root := index . 0 }}{{ $api := index . 1 }}{{ $p := $root.Platform }}{{ $v := $root.Values -}}
  {{- $fix := "%s lacks %s, which the installed packages have. Give it that, and change it later if you want." -}}
  {{- $xrd := lookup "apiextensions.crossplane.io/v2" "CompositeResourceDefinition" "" (print $api.plural "." $p.group) -}}
  {{- if and $xrd (not (include "isFromChart" $xrd)) -}}
    {{- $spec := (first $xrd.spec.versions).schema.openAPIV3Schema.properties.spec.properties -}}
    {{- range dig "region" "enum" list $spec -}}
      {{- if not (has . $v.regions) }}{{ fail (printf $fix "regions" .) }}{{ end -}}
    {{- end -}}

    {{- $composition := lookup "apiextensions.crossplane.io/v1" "Composition" "" (first $api.backends).composition -}}
    {{- range dig "spec" "pipeline" list $composition -}}
      {{- $pattern := dig "input" "costCenterPattern" "" . -}}
      {{- if and $spec.costCenter (eq .step $api.name) (ne $pattern ($p.costCenterPattern | default "")) -}}
        {{- fail (printf $fix "costCenterPattern" (print "the pattern " ($pattern | default "[0-9]{4,6}"))) -}}
      {{- end -}}
    {{- end -}}

    {{- $policy := lookup "admissionregistration.k8s.io/v1" "ValidatingAdmissionPolicy" "" (print $api.name "-machinery") -}}
    {{- range dig "spec" "variables" list $policy }}{{ if eq .name "isGitOps" -}}
      {{- range regexFindAll `'[^']+'` .expression -1 -}}
        {{- if not (contains . (include "isGitOps" $root)) }}{{ fail (printf $fix "gitopsUsers" .) }}{{ end -}}
      {{- end -}}
    {{- end }}{{ end -}}
  {{- end -}}
{{- end -}}

{{/* This comes last, so that the values can be put right while the packages still serve. */}}
{{- define "checkReleasedByPackages" -}}
  {{- range $api := .Platform.apis -}}
    {{- $xrd := lookup "apiextensions.crossplane.io/v2" "CompositeResourceDefinition" "" (print $api.plural "." $.Platform.group) -}}
    {{- if dig "metadata" "ownerReferences" list $xrd -}}
      {{- fail (printf `A Configuration package owns the API %s, and would undo the chart's changes. Follow "Move to the chart" in docs/packages.md.` $api.name) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
