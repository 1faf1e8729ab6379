{{/* These checks give the fix. values.schema.json has already refused unknown keys and wrong types. */}}

{{/* It takes the key, the value, a pattern, and what to give instead. */}}
{{- define "require" -}}
  {{- if not (regexMatch (printf "^(%s)$" (index . 2)) (index . 1)) -}}
    {{- fail (printf "%s has %q: give %s" (index . 0) (index . 1) (index . 3)) -}}
  {{- end -}}
{{- end -}}

{{- define "checkValues" -}}
  {{- $v := .Values }}{{ $label := `[a-z0-9]([a-z0-9-]*[a-z0-9])?` }}{{ $region := `[a-z]{2,4}(-[a-z]+)+-[0-9]+` -}}
  {{- $host := `(localhost|[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+)(:[0-9]+)?|[A-Za-z0-9-]+:[0-9]+` -}}
  {{- $path := `/[a-z0-9]+([._-]+[a-z0-9]+)*` }}{{ $repository := "a registry's host and a path, with no scheme and no tag" -}}

  {{- include "require" (list "installation" $v.installation `[!-~]+`
      "an ID without spaces that no other control plane has, such as prod-eu-k7m2q") -}}
  {{- include "require" (list "registry" .Platform.registry (printf "(%s)(%s)*" $host $path) $repository) -}}
  {{- include "require" (list "group" $v.group (printf `%s(\.%s)+` $label $label) "a domain, such as platform.acme.io") -}}
  {{- include "require" (list "crossplaneNamespace" $v.crossplaneNamespace $label "the name of a namespace") -}}
  {{- include "require" (list "pullSecret" $v.pullSecret `[a-z0-9.-]*` "the name of a Secret") -}}

  {{- if not $v.regions }}{{ fail `regions has "": give at least one region` }}{{ end -}}
  {{- range $v.regions -}}
    {{- include "require" (list "regions" . $region "regions, such as us-east-1 and us-west-2") -}}
  {{- end -}}
  {{- include "require" (list "defaultRegion" $v.defaultRegion (join "|" (append $v.regions "")) "one of regions") -}}
  {{- range $v.gitopsUsers -}}
    {{- include "require" (list "gitopsUsers" . `[\w@./=+-]+(:[\w@./=+-]+)*`
        "user names, or system:serviceaccount:NAMESPACE for all accounts of a namespace") -}}
  {{- end -}}
  {{- include "checkCostCenterPattern" . -}}

  {{- include "require" (list "aws.providerPackage" $v.aws.providerPackage (printf "(%s)(%s)+" $host $path) $repository) -}}
  {{- include "require" (list "aws.providerVersion" $v.aws.providerVersion `v2\.([6-9]|[1-9][0-9]+)\.[0-9]+`
      "a version from v2.6.0 and below v3") -}}
  {{- range $short, $name := $v.aws.ownProviders -}}
    {{- include "require" (list "aws.ownProviders" $short `provider-family-aws|provider-aws-(s3|rds|ec2|eks)`
        "provider-family-aws, or provider-aws- and one of s3, rds, ec2 and eks") -}}
    {{- include "require" (list (print "aws.ownProviders." $short) $name `[a-z0-9.-]+` "the name of your Provider") -}}
  {{- end -}}
  {{- range $v.objectbucket.formerBuckets -}}
    {{- include "require" (list "objectbucket.formerBuckets" . `[a-z0-9][a-z0-9.-]*\*?` "names of buckets, which can end with *") -}}
  {{- end -}}
  {{- include "require" (list "aws.clusterArn" $v.aws.clusterArn (printf `|arn:aws[a-z-]*:eks:%s:[0-9]{12}:cluster/[\w-]+` $region)
      "an ARN such as arn:aws:eks:eu-central-1:111122223333:cluster/name") -}}
  {{- range $account, $namespaces := $v.aws.teamAccounts -}}
    {{- include "require" (list "aws.teamAccounts" $account `[0-9]{12}` "accounts of 12 digits, in quotes") -}}
    {{- range $namespaces | default (list "") -}}
      {{- include "require" (list (print "aws.teamAccounts." $account) . $label "the names of the team's namespaces") -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{/* The pattern goes into CEL, into the function and into editors. All must read it in the same way. */}}
{{- define "checkCostCenterPattern" -}}
  {{- $given := .Values.costCenterPattern }}{{ $pattern := $given | trimPrefix "^" | trimSuffix "$" -}}
  {{- $odd := regexFind `\\[^dw.+]|\(\?[^:]|\[:\^?[a-z]+:\]|\[\^?\]|[^ -~]|['"]` $pattern -}}
  {{- $classes := regexFindAll `\[[^\]]*\]` $pattern -1 -}}
  {{- $outsideClasses := regexReplaceAll `\\.|\[[^\]]*\]|\{[0-9]+(,[0-9]*)?\}` $pattern "" -}}
  {{- $leavesTags := regexMatch `[^A-Za-z0-9 _:/=+@()|?*-]` $outsideClasses -}}
  {{- range $classes -}}
    {{- if regexMatch . "!\"#$%&'()*,;<>?[\\]^`{|}~é" }}{{ $leavesTags = true }}{{ end -}}
  {{- end -}}

  {{- $fault := "" -}}
  {{- if gt (len $pattern) 256 -}}
    {{- $fault = "it has more than 256 characters" -}}
  {{- else if $odd -}}
    {{- $fault = printf `it has %s: use only plain characters, classes, groups, |, ?, *, +, {n,m}, \d, \w, \. and \+` $odd -}}
  {{- /* regexMatch is false for a pattern that does not compile. */ -}}
  {{- else if not (regexMatch (print $pattern "|x") "x") -}}
    {{- $fault = "it is not a regular expression" -}}
  {{- else if regexMatch `[$^]` $outsideClasses -}}
    {{- $fault = "it has ^ or $ inside: leave them out, since the whole value must match" -}}
  {{- else if $leavesTags -}}
    {{- $fault = `it allows characters other than A-Z, a-z, 0-9, spaces and _.:/=+-@ (write \. for a dot)` -}}
  {{- else if regexMatch (printf "^(?:%s)$" $pattern) "" -}}
    {{- $fault = "it allows an empty value" -}}
  {{- end -}}
  {{- if $fault -}}
    {{- fail (printf "costCenterPattern has %q: %s. Give a regular expression such as CC-[0-9]{4}" $given $fault) -}}
  {{- end -}}
  {{- $_ := set .Platform "wholeCostCenter" (printf "^(?:%s)$" $pattern) -}}
  {{- /* The XRDs and the function have the usual pattern built in. */ -}}
  {{- if ne $pattern "[0-9]{4,6}" }}{{ $_ = set .Platform "costCenterPattern" $pattern }}{{ end -}}
{{- end -}}

{{/* It takes the API's name, its values, and the backends that it has. */}}
{{- define "checkBackends" -}}
  {{- $api := index . 0 }}{{ $values := index . 1 }}{{ $offered := index . 2 -}}
  {{- $fix := printf "%s, or both with the default first" (join ", " $offered) -}}
  {{- range $values.backends | default (list "") -}}
    {{- include "require" (list (print $api ".backends") . (join "|" $offered) $fix) -}}
  {{- end -}}
  {{- include "require" (list (print $api ".backends") (join "," $values.backends) (uniq $values.backends | join ",") "each backend once") -}}
  {{- include "require" (list (print $api ".defaultBackend") $values.defaultBackend
      (join "|" (append $values.backends "")) (print "one of " $api ".backends")) -}}
  {{- range $name, $_ := $values.backendSettings -}}
    {{- include "require" (list (print $api ".backendSettings") $name (join "|" $values.backends)
        (print "settings only for a backend in " $api ".backends")) -}}
  {{- end -}}
{{- end -}}

{{/* A backend must have each of an API's common settings. It takes a value, its fields, its key, the API and the backend. */}}
{{- define "checkFields" -}}
  {{- $value := index . 0 }}{{ $fields := index . 1 }}{{ $key := index . 2 }}{{ $api := index . 3 }}{{ $backend := index . 4 -}}
  {{- if kindIs "slice" $value -}}
    {{- range $i, $item := $value -}}
      {{- include "checkFields" (list $item $fields (printf "%s[%d]" $key $i) $api $backend) -}}
    {{- end -}}
  {{- else if and $fields (kindIs "map" $value) -}}
    {{- range $name, $inner := $value -}}
      {{- $field := ternary "*" $name (hasKey $fields "*") -}}
      {{- if not (hasKey $fields $field) -}}
        {{- fail (printf "%s.%s is not a setting of %s: move it to %s.backendSettings, under the backend that has it" $key $name $backend $api) -}}
      {{- end -}}
      {{- include "checkFields" (list $inner (index $fields $field) (print $key "." $name) $api $backend) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
