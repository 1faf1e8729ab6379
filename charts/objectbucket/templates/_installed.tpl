{{/* These compare the values with what is installed, by this chart or from the packages. */}}

{{/* It takes the key, the new value, the cluster's, and the rest of the message. */}}
{{- define "requireUnchanged" -}}
  {{- if and (index . 2) (ne (index . 1) (index . 2)) -}}
    {{- fail (printf "%s has %q, but this cluster has %q. %s" (index . 0) (index . 1) (index . 2) (index . 3)) -}}
  {{- end -}}
{{- end -}}

{{- define "checkIdentity" -}}
  {{- $p := .Platform }}{{ $losesNames := "Every order would lose its name, and with it its data. Set it back." -}}
  {{- $identity := lookup "v1" "ConfigMap" .Values.crossplaneNamespace "objectbucket-installation-and-group" -}}
  {{- range $key := list "installation" "group" -}}
    {{- include "requireUnchanged" (list $key (index $.Values $key) (dig "data" $key "" $identity) $losesNames) -}}
  {{- end -}}
  {{- range $api := $p.api }}{{ range $b := $api.backends -}}
    {{- $composes := lookup "apiextensions.crossplane.io/v1" "Composition" "" $b.composition | dig "spec" "compositeTypeRef" "apiVersion" "" -}}
    {{- include "requireUnchanged" (list "group" $p.group (splitList "/" $composes | first) $losesNames) -}}
    {{- $id := lookup "apiextensions.crossplane.io/v1beta1" "EnvironmentConfig" "" $b.config | dig "data" "installation" "" | toString -}}
    {{- if and $api.enabled (ne $id "CHANGE ME") -}}
      {{- include "requireUnchanged" (list "installation" ($b.settings.installation | default "") $id $losesNames) -}}
    {{- end -}}
  {{- end }}{{ end -}}
{{- end -}}

{{- define "checkInstalledAPI" -}}
  {{- $root := index . 0 }}{{ $api := index . 1 }}{{ $p := $root.Platform -}}
  {{- with lookup "apiextensions.crossplane.io/v2" "CompositeResourceDefinition" "" (print $api.plural "." $p.group) -}}
    {{- $moves := "An order that names none, and is created again, would start empty in another place. Keep the present one first in %s, or set %s." -}}
    {{- $region := dig "schema" "openAPIV3Schema" "properties" "spec" "properties" "region" "default" "" (first .spec.versions) -}}
    {{- range $api.backends -}}
      {{- range lookup "apiextensions.crossplane.io/v1" "Composition" "" .composition | dig "spec" "pipeline" list -}}
        {{- $region = $region | default (dig "input" "defaultRegion" "" .) -}}
      {{- end -}}
    {{- end -}}
    {{- if not $root.Values.defaultRegion -}}
      {{- include "requireUnchanged" (list "regions[0]" $p.defaultRegion $region (printf $moves "regions" "defaultRegion")) -}}
    {{- end -}}
    {{- if and $api.hasChoice (not (index $root.Values $api.name).defaultBackend) -}}
      {{- $default := lookup "apiextensions.crossplane.io/v1" "Composition" "" (dig "spec" "defaultCompositionRef" "name" "none" .) -}}
      {{- include "requireUnchanged" (list (print $api.name ".backends[0]") (first $api.backendNames)
          (dig "metadata" "labels" "backend" "" $default) (printf $moves "backends" (print $api.name ".defaultBackend"))) -}}
    {{- end -}}
  {{- end -}}
  {{- range $b := $api.backends -}}
    {{- $key := ternary (printf "%s.backendSettings.%s" $api.name $b.name) (print $api.name ".settings") $api.hasChoice -}}
    {{- $installed := lookup "apiextensions.crossplane.io/v1beta1" "EnvironmentConfig" "" $b.config -}}
    {{- include "checkNothingUnseen" (list $installed "data" $b.settings $key) -}}
  {{- end -}}
{{- end -}}

{{- define "checkInstalledPackages" -}}
  {{- $p := .Platform }}{{ $served := .Capabilities.APIVersions -}}
  {{- range $short, $package := $p.packages }}{{ if $package.isOwn -}}
    {{- if not (lookup "pkg.crossplane.io/v1" "Provider" "" $package.name) -}}
      {{- fail (printf "aws.ownProviders.%s has %q, which is not installed: give a name from kubectl get providers" $short $package.name) -}}
    {{- end -}}
  {{- else -}}
    {{- range (lookup "pkg.crossplane.io/v1" $package.kind "" "").items -}}
      {{- $fix := "Keep the path in registry. Only its host can change." -}}
      {{- if contains "-aws" $short }}{{ $fix = printf "Set aws.ownProviders.%s to that name." $short }}{{ end -}}
      {{- $isSamePackage := regexMatch (printf "/%s[:@]" $short) .spec.package -}}
      {{- if and $isSamePackage (ne .metadata.name $package.name) -}}
        {{- fail (printf "%s already runs here as the %s %s, and cannot be installed twice. %s" $short .kind .metadata.name $fix) -}}
      {{- end -}}
      {{- $version := regexFind `:v[0-9]+\.[0-9]+\.[0-9]+$` .spec.package | trimPrefix ":" -}}
      {{- $isTakenOver := not (include "isFromChart" .) -}}
      {{- if and $isSamePackage $isTakenOver $version (contains "-aws" $short) -}}
        {{- if semverCompare (print ">" $package.version) $version -}}
          {{- fail (printf "aws.providerVersion has %q, but %s runs %s: give that version." $package.version .metadata.name $version) -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end }}{{ end -}}

  {{- if and $p.usesAWS ($served.Has "aws.m.upbound.io/v1beta1/ClusterProviderConfig") -}}
    {{- $installed := lookup "aws.m.upbound.io/v1beta1" "ClusterProviderConfig" "" "aws-platform" -}}
    {{- include "checkNothingUnseen" (list $installed "spec" .Values.aws.providerConfig "aws.providerConfig") -}}
  {{- end -}}
  {{- if and $p.backend.minio ($served.Has "minio.objectbucket.fn.crossplane.io/v1alpha1/ClusterProviderConfig") -}}
    {{- $installed := lookup "minio.objectbucket.fn.crossplane.io/v1alpha1" "ClusterProviderConfig" "" "minio-platform" -}}
    {{- /* The API server has filled in this region. */ -}}
    {{- $given := merge (deepCopy .Values.minio.providerConfig) (dict "region" "us-east-1") -}}
    {{- include "checkNothingUnseen" (list $installed "spec" $given "minio.providerConfig") -}}
  {{- end -}}
{{- end -}}

{{/* An order keeps its bucket when namePrefix changes. A policy that drops that bucket would lock the provider out. */}}
{{- define "checkBucketsStayCovered" -}}
  {{- include "iam" . -}}
  {{- range $backend, $version := dict "aws" "s3.aws.m.upbound.io/v1beta1" "minio" "minio.objectbucket.fn.crossplane.io/v1alpha1" -}}
    {{- $rights := index $.Platform.iam $backend -}}
    {{- if and $rights ($.Capabilities.APIVersions.Has (print $version "/Bucket")) -}}
      {{- $covered := join "|" $rights.buckets | replace "." `\.` | replace "*" ".*" | replace "?" "." -}}
      {{- $covered = printf "^(%s)$" (regexReplaceAll `arn:[a-z-]+:s3:::` $covered "") -}}
      {{- range (lookup $version "Bucket" "" "").items -}}
        {{- $name := dig "metadata" "annotations" "crossplane.io/external-name" .metadata.name . -}}
        {{- $isOfAnOrder := contains `"kind":"ObjectBucket"` (toJson .metadata.ownerReferences) -}}
        {{- if and $isOfAnOrder (not (regexMatch $covered $name)) -}}
          {{- fail (printf "The provider's policy would not cover the bucket %s, which an order has. Add its name, or its prefix and *, to objectbucket.formerBuckets." $name) -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
