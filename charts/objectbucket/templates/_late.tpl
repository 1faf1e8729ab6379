{{/* These objects cannot be part of the release. The Job in setup.yaml applies them. */}}
{{- define "lateObjects" -}}
{{- $p := .Platform }}
{{- /* Their kinds come with the providers, so they do not exist yet when Helm starts. */}}
{{- if $p.usesAWS }}
---
# File: deploy/platform/providerconfig.yaml
apiVersion: aws.m.upbound.io/v1beta1
kind: ClusterProviderConfig
{{ include "metadata" (list $p "aws-platform" (include "kindComesLater" .)) }}
spec:
  {{- toYaml .Values.aws.providerConfig | nindent 2 }}
{{- end }}
{{- if $p.backend.minio }}
{{- include "require" (list "minio.providerConfig.endpoint" (.Values.minio.providerConfig.endpoint | default "") ".+"
    "the server's address, such as https://minio.acme.io:9000") }}
---
# File: deploy/platform/providerconfig-minio.yaml
# The teams' pods get the endpoint too. With your own server, use https, and add caBundle if its CA is private.
apiVersion: minio.objectbucket.fn.crossplane.io/v1alpha1
kind: ClusterProviderConfig
{{ include "metadata" (list $p "minio-platform" (include "kindComesLater" .)) }}
spec:
  {{- toYaml .Values.minio.providerConfig | nindent 2 }}
{{- end }}
{{- if $p.backend.cnpg }}
---
# File: deploy/postgresdatabase/webhooks-cnpg.yaml
# This changes two objects of CloudNativePG's, so it needs kubectl apply --server-side --field-manager=objectbucket.
#
# Crossplane applies each Cluster at every run, and stops at an error. While the operator is down, its webhooks
# would fail each run, so no order could say that its database is down. With this, they only see real changes.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: cnpg-mutating-webhook-configuration
webhooks:
  - name: mcluster.cnpg.io
    matchConditions:
      - {name: is-a-change, expression: object != oldObject}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: cnpg-validating-webhook-configuration
webhooks:
  - name: vcluster.cnpg.io
    matchConditions:
      - {name: is-a-change, expression: object != oldObject}
{{- end }}
{{- end -}}

{{- define "kindComesLater" -}}
annotations: {argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true}
{{- end -}}
