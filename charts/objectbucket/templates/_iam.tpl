{{/* This works out .Platform.iam: what the files in files/aws and files/minio must allow for the settings. */}}
{{- define "iam" -}}
{{- if not .Platform.iam -}}
  {{- $p := .Platform }}{{ $iam := dict }}{{ $_ := set $p "iam" $iam }}{{ $partition := "aws" -}}
  {{- $former := .Values.objectbucket.formerBuckets -}}
  {{- with .Values.aws.clusterArn -}}
    {{- $parts := splitList ":" . }}{{ $partition = index $parts 1 }}{{ $account := index $parts 4 -}}
    {{- $_ = merge $iam (dict "partition" $partition "account" $account "clusterArn" . "cluster" (base .)
        "rolePrefix" (printf "arn:%s:iam::%s:role/" $partition $account)) -}}
    {{- with $p.backend.aws -}}
      {{- $_ = set $iam "aws" (include "bucketRights" (list .settings $partition $former) | fromYaml) -}}
      {{- if $iam.aws.lacksPrefix -}}
        {{- fail "aws.clusterArn needs objectbucket.settings.namePrefix, and no tenant may have an empty one: the provider's role would reach every bucket of the account" -}}
      {{- end -}}
    {{- end -}}

    {{- $teamRoles := list }}{{ $podRoles := list }}{{ $tenants := dict -}}
    {{- with $p.api.tenantnamespace }}{{ if .isRendered }}{{ $tenants = (first .backends).settings }}{{ end }}{{ end -}}
    {{- range $account, $_ := $.Values.aws.teamAccounts -}}
      {{- $teamRoles = append $teamRoles (printf "arn:%s:iam::%s:role/objectbucket-provider" $partition $account) -}}
    {{- end -}}
    {{- range $rules := prepend ($tenants.tenants | default list) $tenants -}}
      {{- range $rules.accounts }}{{ $teamRoles = append $teamRoles .roleArn }}{{ end -}}
      {{- with $rules.podIdentity }}{{ $podRoles = append $podRoles .roleArn }}{{ end -}}
    {{- end -}}
    {{- $_ = merge $iam (dict "teamRoles" (uniq $teamRoles) "podRoles" (uniq $podRoles)) -}}

    {{- with $p.backend.rds -}}
      {{- $vpcs := list -}}
      {{- range $rules := prepend (.settings.tenants | default list) .settings }}{{ range $rules.networks -}}
        {{- $vpcs = append $vpcs (printf "arn:%s:ec2:*:%s:vpc/%s" $partition $account .vpcId) -}}
      {{- end }}{{ end -}}
      {{- $_ = set $iam "vpcs" (uniq $vpcs) -}}
    {{- end -}}
  {{- end -}}
  {{- with $p.backend.minio -}}
    {{- $rights := include "bucketRights" (list .settings "aws" $former) | fromYaml -}}
    {{- /* Without a prefix, the policy would reach every bucket of the server. */ -}}
    {{- if not $rights.lacksPrefix }}{{ $_ = set $iam "minio" $rights }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/* This collects what the settings and each of their tenants allow. It takes the settings, the partition and the former buckets. */}}
{{- define "bucketRights" -}}
  {{- $settings := index . 0 }}{{ $arn := printf "arn:%s:s3:::" (index . 1) }}{{ $lacksPrefix := false -}}
  {{- $buckets := list }}{{ $purgeable := list }}{{ $keys := list }}{{ $roles := list }}{{ $targets := list }}{{ $accounts := list -}}
  {{- range $tenant := prepend ($settings.tenants | default list) dict -}}
    {{- $rules := deepCopy $settings -}}
    {{- range $field, $value := $tenant }}{{ $_ := set $rules $field $value }}{{ end -}}
    {{- $start := print $rules.namePrefix "-" }}{{ $lacksPrefix = or $lacksPrefix (empty $rules.namePrefix) -}}
    {{- $imported := list -}}
    {{- range $rules.importable }}{{ $imported = append $imported (print $arn .) }}{{ end -}}
    {{- $buckets = concat $buckets (list (print $arn $start "*")) $imported -}}

    {{- if dig "allow" "forceDestroy" (dig "allow" "forceDestroy" false $settings) $tenant -}}
      {{- range $tenant.namespaces | default (list "*") -}}
        {{- /* A bucket's name starts with its namespace, and keeps 48 characters before its hash. */ -}}
        {{- $name := ternary (print $start .) (print $start . "-") (hasSuffix "*" .) | trunc 48 -}}
        {{- $purgeable = append $purgeable (print $arn (trimSuffix "*" $name) "*") -}}
      {{- end -}}
      {{- $purgeable = concat $purgeable $imported -}}
      {{- /* The replica of an imported bucket has the prefix, and then that bucket's name. */ -}}
      {{- range ternary ($rules.importable | default list) list (not (empty $rules.replicationRoleArn)) -}}
        {{- $purgeable = append $purgeable (print $arn $start (replace "." "-" . | trimSuffix "*") "*") -}}
      {{- end -}}
    {{- end -}}

    {{- $keys = concat $keys (values ($rules.kmsKeys | default dict) | sortAlpha) ($rules.allowedKmsKeys | default list) -}}
    {{- $roles = append $roles ($rules.replicationRoleArn | default "") -}}
    {{- range $rules.replicationTargets }}{{ $targets = append $targets (print . "/*") }}{{ end -}}
    {{- if $rules.replicationTargets }}{{ $accounts = concat $accounts ($rules.trustedAccounts | default list) }}{{ end -}}
  {{- end -}}
  {{- range index . 2 }}{{ $buckets = append $buckets (print $arn .) }}{{ end -}}
  {{- toYaml (dict "buckets" (uniq $buckets) "lacksPrefix" $lacksPrefix "purgeable" (uniq $purgeable) "keys" (uniq $keys)
      "replicationRoles" (compact $roles | uniq) "targets" (uniq $targets) "targetAccounts" (uniq $accounts)) -}}
{{- end -}}

{{/* A list of buckets and their objects, as JSON. A pattern that ends with * already covers the objects. */}}
{{- define "withObjects" -}}
  {{- $all := . -}}
  {{- range . }}{{ if not (hasSuffix "*" .) }}{{ $all = append $all (print . "/*") }}{{ end }}{{ end -}}
  {{- toJson $all -}}
{{- end -}}

{{/* An association of Pod Identity. It takes the root, the provider and the role. A platform's own provider has another account. */}}
{{- define "association" -}}
{{- $iam := (index . 0).Platform.iam -}}
{{- if not (index (index . 0).Platform.packages (index . 1)).isOwn -}}
{
  "clusterName": "{{ $iam.cluster }}",
  "namespace": "{{ (index . 0).Values.crossplaneNamespace }}",
  "serviceAccount": "{{ index . 1 }}",
  "roleArn": "{{ $iam.rolePrefix }}{{ index . 2 }}"
}
{{- end -}}
{{- end -}}
