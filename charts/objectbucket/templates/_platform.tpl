{{/*
Every template starts with this. It checks the values, and works out .Platform once:

  apis       the APIs to render: those that are enabled, or all of them for the packages
  api        every API by its name, with the chosen backends, the default first
  backend    the backends of apis by their name
  packages   the function and the providers by the last part of their repository, with name and repository

tools/pack renders the same templates into the packages and deploy/. It sets .Release.Packaging, and writes
each document to the path in its "# File:" line.
*/}}
{{- define "platform" -}}
{{- if not .Platform -}}
  {{- $registry := .Values.registry | default (index .Chart.Annotations "objectbucket.fn.crossplane.io/registry") -}}
  {{- $p := dict "name" "all" "registry" $registry "version" .Chart.AppVersion "group" .Values.group
      "packaging" .Release.Packaging "apis" list "api" dict "backend" dict "packages" dict -}}
  {{- $_ := set . "Platform" $p -}}
  {{- include "checkValues" . -}}
  {{- $_ = set $p "defaultRegion" (.Values.defaultRegion | default (first .Values.regions)) -}}
  {{- include "addPackage" (list . "function-objectbucket") -}}
  {{- $_ = set $p "function" (index $p.packages "function-objectbucket") -}}
  {{- $_ = set $p "image" (printf "%s:%s" $p.function.repository $p.version) -}}

  {{- $fields := .Files.Get "generated/settings.yaml" | fromYaml -}}
  {{- range $name, $api := .Files.Get "apis.yaml" | fromYaml -}}
    {{- include "addAPI" (list $ $name $api $fields) -}}
  {{- end -}}
  {{- if and $p.api.backupschedule.enabled (not $p.api.objectbucket.enabled) -}}
    {{- fail "backupschedule.enabled needs buckets for the backups: set objectbucket.enabled to true" -}}
  {{- end -}}

  {{- $archives := and $p.backend.cnpg $p.backend.cnpg.settings.recoveryDays -}}
  {{- if and $archives (not $p.packaging) (not $p.api.objectbucket.enabled) -}}
    {{- fail "postgresdatabase.enabled needs buckets for the archives: set objectbucket.enabled to true, or postgresdatabase.settings.recoveryDays to 0" -}}
  {{- end -}}
  {{- if and $archives $p.backend.aws (not $p.packaging) (eq (first $p.api.objectbucket.backendNames) "aws") (not $p.backend.aws.settings.podIdentity) -}}
    {{- fail "postgresdatabase.enabled needs objectbucket.settings.podIdentity, so that the servers reach their archives: set it, or set postgresdatabase.settings.recoveryDays to 0" -}}
  {{- end -}}

  {{- $tenants := (first $p.api.tenantnamespace.backends).settings -}}
  {{- range $rules := prepend ($tenants.tenants | default list) $tenants -}}
    {{- if and $p.api.tenantnamespace.enabled $rules.podIdentity (not $p.packaging) -}}
      {{- include "addPackage" (list $ "provider-family-aws") -}}
      {{- include "addPackage" (list $ "provider-aws-eks") -}}
    {{- end -}}
  {{- end -}}
  {{- if and $p.packaging $p.backend.aws -}}
    {{- include "addPackage" (list . "provider-aws-eks") -}}
  {{- end -}}
  {{- $_ = set $p "usesAWS" (hasKey $p.packages "provider-family-aws") -}}
{{- end -}}
{{- end -}}

{{- define "addAPI" -}}
  {{- $root := index . 0 }}{{ $name := index . 1 }}{{ $api := index . 2 }}{{ $fields := index . 3 -}}
  {{- $p := $root.Platform }}{{ $values := index $root.Values $name }}{{ $offered := $api.backends -}}
  {{- $_ := merge $api (dict "name" $name "plural" (print $name "s") "folder" $name "package" $name
      "configurationFile" (print $name "/configuration.yaml")) -}}
  {{- $_ = set $api "enabled" $values.enabled -}}
  {{- $_ = set $api "packaging" $p.packaging -}}
  {{- $_ = set $api "hasChoice" (not (hasKey $offered "only")) -}}
  {{- $_ = set $api "isRendered" (or $api.enabled $p.packaging) -}}

  {{- $chosen := list "only" -}}
  {{- if $api.hasChoice -}}
    {{- include "checkBackends" (list $name $values (keys $offered | sortAlpha)) -}}
    {{- $default := $values.defaultBackend | default (first $values.backends) -}}
    {{- $chosen = prepend (without $values.backends $default) $default -}}
  {{- end -}}
  {{- $_ = set $api "backendNames" $chosen -}}

  {{- $backends := list }}{{ $groups := list -}}
  {{- range $backendName := $chosen -}}
    {{- $b := merge (index $offered $backendName) (dict "name" $backendName "composition" $name "config" $name
        "compositionFile" "composition.yaml" "configFile" "settings.yaml") -}}
    {{- $_ = set $b "fields" (index $fields $b.input) -}}
    {{- include "addSettings" (list $root $api $b) -}}
    {{- $backends = append $backends $b }}{{ $groups = concat $groups ($b.groups | default list) -}}
    {{- if $api.isRendered -}}
      {{- $_ = set $p.backend $backendName $b -}}
      {{- range $b.providers }}{{ include "addPackage" (list $root .) }}{{ end -}}
    {{- end -}}
  {{- end -}}
  {{- $_ = set $api "backends" $backends }}{{ $_ = set $api "groups" $groups }}{{ $_ = set $p.api $name $api -}}
  {{- if $api.isRendered }}{{ $_ = set $p "apis" (append $p.apis $api) }}{{ end -}}
{{- end -}}

{{/* A backend's settings are shared, then settings, then backendSettings. Maps are merged, and lists replaced. */}}
{{- define "addSettings" -}}
  {{- $root := index . 0 }}{{ $api := index . 1 }}{{ $b := index . 2 }}{{ $values := index $root.Values $api.name -}}
  {{- $settings := dict -}}
  {{- range $field, $value := set (deepCopy ($root.Values.shared | default dict)) "installation" $root.Values.installation -}}
    {{- if hasKey $b.fields $field }}{{ $_ := set $settings $field $value }}{{ end -}}
  {{- end -}}
  {{- /* With this set, an order waits for the plugin. In a rebuilt cluster it would otherwise start empty. */ -}}
  {{- if eq $b.name "cnpg" }}{{ $_ := set $settings "recoveryDays" 7 }}{{ end -}}
  {{- $common := $values.settings | default dict -}}
  {{- if $api.hasChoice -}}
    {{- include "checkFields" (list $common $b.fields (print $api.name ".settings") $api.name $b.name) -}}
  {{- end -}}
  {{- $own := index ($values.backendSettings | default dict) $b.name | default dict -}}
  {{- $_ := set $b "settings" (mergeOverwrite $settings (deepCopy $common) (deepCopy $own)) -}}
{{- end -}}

{{/* A package gets the name that Crossplane gives to a dependency, so that none is installed twice. */}}
{{- define "addPackage" -}}
  {{- $root := index . 0 }}{{ $short := index . 1 }}{{ $p := $root.Platform }}{{ $aws := $root.Values.aws -}}
  {{- $package := dict "repository" (print $p.registry "/" $short) "version" $p.version "kind" "Provider" -}}
  {{- if contains "-aws" $short -}}
    {{- $repository := ternary $aws.providerPackage (print (dir $aws.providerPackage) "/" $short) (eq $short "provider-aws-s3") -}}
    {{- $package = dict "repository" $repository "version" $aws.providerVersion "kind" "Provider" -}}
  {{- else if hasPrefix "function-" $short -}}
    {{- $_ := set $package "kind" "Function" -}}
  {{- end -}}
  {{- $path := regexReplaceAll "^[^/]*/" $package.repository "" | trunc 63 -}}
  {{- $_ := set $package "name" ($path | replace "/" "-" | replace "." "-" | replace "_" "" | trimAll "-") -}}
  {{- with get ($aws.ownProviders | default dict) $short }}{{ $_ = set $package "name" . }}{{ $_ = set $package "isOwn" true }}{{ end -}}
  {{- $_ = set $p.packages $short $package -}}
{{- end -}}
