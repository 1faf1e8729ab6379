{{- include "platform" . }}{{ $p := .Platform }}
{{- $files := dict
    "provider-family-aws" "packages/family.yaml"
    "provider-aws-s3" "packages/provider.yaml"
    "provider-aws-rds" "postgresdatabase/providers.yaml"
    "provider-aws-ec2" "postgresdatabase/providers.yaml"
    "provider-aws-eks" "tenantnamespace/pod-identity/provider.yaml" }}
{{- range $short, $file := $files }}{{ with index $p.packages $short }}
{{- if not .isOwn }}
---
# File: deploy/{{ $file }}
# All of AWS's providers share one family, so they need the same registry and version.
apiVersion: pkg.crossplane.io/v1
kind: Provider
{{- if eq $short "provider-family-aws" }}
# This has the ProviderConfig kinds. Without it, Crossplane may install its newest version as a dependency.
{{ include "metadata" (list $p .name (include "neverPruned" .) (include "wave" -1)) }}
spec:
  package: {{ .repository }}:{{ .version }}
{{- else }}
{{ include "metadata" (list $p .name (include "neverPruned" .)) }}
spec:
  package: {{ .repository }}:{{ .version }}
  runtimeConfigRef:
    name: {{ $short }}
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
{{ include "metadata" (list $p $short) }}
spec:
  # A Pod Identity association names a service account, so the name must not
  # change with the provider's revision.
  serviceAccountTemplate:
    metadata:
      name: {{ $short }}
{{- end }}
{{- end }}
{{- if eq $short "provider-aws-eks" }}
---
# File: deploy/{{ $file }}
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
{{ include "metadata" (list $p.api.tenantnamespace "tenantnamespace") }}
spec:
  activate:
    - podidentityassociations.eks.aws.m.upbound.io
{{- end }}
{{- end }}{{ end }}
