{{/*
An object's metadata. It takes its API or .Platform, its name, and then more metadata as YAML.

Helm and Argo CD never delete what has these annotations. Deleting an XRD deletes its orders, and an order that
stays needs its function, provider, rights, settings and guards.
*/}}
{{- define "metadata" -}}
  {{- $owner := index . 0 }}{{ $metadata := dict "name" (index . 1) -}}
  {{- range slice . 2 }}{{ $metadata = merge $metadata (fromYaml .) }}{{ end -}}
  {{- if not $owner.packaging -}}
    {{- $metadata = merge $metadata (include "neverPruned" . | fromYaml) (dict
        "annotations" (dict "helm.sh/resource-policy" "keep")
        "labels" (dict "objectbucket.fn.crossplane.io/api" $owner.name)) -}}
  {{- end -}}
metadata:
  {{- toYaml $metadata | nindent 2 }}
{{- end -}}

{{- define "neverPruned" -}}
annotations: {argocd.argoproj.io/sync-options: "Prune=false,Delete=false"}
{{- end -}}

{{- define "wave" -}}
annotations: {argocd.argoproj.io/sync-wave: "{{ . }}"}
{{- end -}}

{{/* These start an object. They take the same as metadata. */}}
{{- define "policy" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "metadata" . }}
{{- end -}}

{{- define "binding" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "metadata" . }}
spec:
  policyName: {{ index . 1 }}
{{- end -}}

{{- define "role" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "metadata" . }}
{{- end -}}

{{/* Crossplane gets this role through its own. */}}
{{- define "crossplaneRole" -}}
{{ include "role" (append . `labels: {rbac.crossplane.io/aggregate-to-crossplane: "true"}`) }}
{{- end -}}

{{/* The members of a TenantNamespace get this role through theirs. */}}
{{- define "memberRole" -}}
{{ include "role" (append . `labels: {objectbucket.fn.crossplane.io/aggregate-to-member: "true"}`) }}
{{- end -}}

{{/* A list of names, for YAML and for CEL. The checks of the values let no quote through. */}}
{{- define "names" -}}
[{{ range $i, $name := . }}{{ if $i }}, {{ end }}'{{ $name }}'{{ end }}]
{{- end -}}

{{/* CEL: the request comes from a GitOps controller. Such a one may do much, but it applies what teams write. */}}
{{- define "isGitOps" -}}
  {{- $defaults := list "system:serviceaccount:argocd" "system:serviceaccount:flux-system"
      "system:serviceaccount:openshift-gitops" "system:serviceaccount:kube-system:argocd-manager" -}}
{{ include "names" (concat $defaults .Values.gitopsUsers) }}.exists(user,
        (request.userInfo.username + ':').startsWith(user + ':'))
{{- end -}}

{{/* A policy's rule for the orders of an API. It takes .Platform, the API and the operations. */}}
{{- define "forOrders" -}}
resourceRules:
      - apiGroups: [{{ (index . 0).group }}]
        apiVersions: ["*"]
        resources: [{{ (index . 1).plural }}]
        operations: [{{ index . 2 }}]
{{- end -}}

{{/* The start of a policy's spec that runs once for each object of a kind in a namespace that is being deleted. */}}
{{- define "forEachInNamespace" -}}
# With Fail, no namespace could be deleted while that kind is missing.
  failurePolicy: Ignore
  paramKind:
    apiVersion: {{ index . 0 }}
    kind: {{ index . 1 }}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [DELETE]
{{- end -}}

{{/* A rule of Crossplane's role, for the orders of an API. It takes .Platform and the API. */}}
{{- define "finishesDeletion" -}}
# Crossplane's own role for these goes first if the API is deleted in the foreground. The orders would then hang.
  - apiGroups: [{{ (index . 0).group }}]
    resources: [{{ (index . 1).plural }}, {{ (index . 1).plural }}/status]
    verbs: [get, list, watch, update, patch, delete, deletecollection]
{{- end -}}

{{/* The rules with which a team orders buckets. It takes .Platform. */}}
{{- define "ordersBuckets" -}}
- apiGroups: [{{ .group }}]
    resources: [objectbuckets]
    verbs: [get, list, watch, create, update, patch, delete]
  # These are read-only, because anyone who can write them can bypass the API.
  - apiGroups: [{{ join ", " .api.objectbucket.groups }}]
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [protection.crossplane.io]
    resources: [usages]
    verbs: [get, list, watch]
{{- end -}}

{{/* The settings in deploy/, which a platform fills in by hand. It takes .Platform and the backend. */}}
{{- define "blankSettings" -}}
{{- $p := index . 0 }}{{ $b := index . 1 -}}
{{- if hasKey $b.fields "installation" -}}
data:
  # Replace this with an ID such as prod-eu-k7m2q. Orders wait until you do.
  # No other control plane may have the same ID. Never change it afterwards.
  installation: CHANGE ME
{{- else -}}
# Empty data selects the defaults.
data: {}
{{- end }}
{{- if hasKey $b.fields "namePrefix" }}
  # The provider's policy in deploy/{{ $b.name }} covers only names with this prefix.
  namePrefix: acme
{{- end }}
{{- if hasKey $b.fields "networks" }}
  # Write your own network, for each region that you offer.
  networks:
    {{ $p.defaultRegion }}:
      vpcId: CHANGE ME
      # These are private subnets, in at least two availability zones.
      subnetIds: []
      # Only these can connect. For EKS, name the security group of the nodes.
      clientSecurityGroupIds: []
{{- end }}
{{- end -}}
