{{- define "checkPrerequisites" -}}
  {{- $p := .Platform }}{{ $served := .Capabilities.APIVersions }}{{ $missing := list -}}

  {{- if not ($served.Has "apiextensions.crossplane.io/v2") -}}
    {{- $values := .Files.Get "files/crossplane-values.yaml" | fromYaml | toJson -}}
    {{- $missing = append $missing (printf `Crossplane 2.4 is missing. Install it:

  helm upgrade --install crossplane crossplane --repo https://charts.crossplane.io/stable --version 2.4.3 --namespace %s --create-namespace --wait --set-json '%s'` .Values.crossplaneNamespace $values) -}}
  {{- else if not (lookup "v1" "Secret" .Values.crossplaneNamespace "crossplane-tls-client") -}}
    {{- $missing = append $missing (printf "crossplaneNamespace has %q, but Crossplane does not run there: give its namespace." .Values.crossplaneNamespace) -}}
  {{- else if and .Values.pullSecret (not (lookup "v1" "Secret" .Values.crossplaneNamespace .Values.pullSecret)) -}}
    {{- $missing = append $missing (printf `The Secret in pullSecret is missing. Make it from a Docker configuration:

  kubectl -n %s create secret docker-registry %s --from-file=.dockerconfigjson=config.json` .Values.crossplaneNamespace .Values.pullSecret) -}}
  {{- end -}}

  {{- with $p.backend.cnpg -}}
    {{- if not ($served.Has "postgresql.cnpg.io/v1") -}}
      {{- $missing = append $missing `CloudNativePG is missing, and postgresdatabase needs it. Install it:

  kubectl apply --server-side -f https://raw.githubusercontent.com/cloudnative-pg/cloudnative-pg/release-1.31/releases/cnpg-1.31.0.yaml` -}}
    {{- end -}}
    {{- if and .settings.recoveryDays (not ($served.Has "barmancloud.cnpg.io/v1")) -}}
      {{- $missing = append $missing `CloudNativePG's barman-cloud plugin is missing, and databases need it for their archives. With cert-manager, run this. Without it, see "Install" in docs/recovery.md:

  kubectl apply -f https://github.com/cloudnative-pg/plugin-barman-cloud/releases/download/v0.15.0/manifest.yaml` -}}
    {{- end -}}
    {{- $hasClass := .settings.storageClass -}}
    {{- range (lookup "storage.k8s.io/v1" "StorageClass" "" "").items -}}
      {{- $isDefault := eq (dig "metadata" "annotations" "storageclass.kubernetes.io/is-default-class" "" .) "true" -}}
      {{- $hasClass = or $hasClass $isDefault -}}
    {{- end -}}
    {{- if not $hasClass -}}
      {{- $missing = append $missing `The cluster has no default StorageClass, and databases need one. Set postgresdatabase.settings.storageClass, or choose one from kubectl get storageclasses:

  kubectl annotate --overwrite storageclass NAME storageclass.kubernetes.io/is-default-class=true` -}}
    {{- end -}}
  {{- end -}}

  {{- if and .Values.alerts.enabled (not ($served.Has "monitoring.coreos.com/v1")) -}}
    {{- $missing = append $missing `The Prometheus Operator is missing, and alerts.enabled needs it. Install it:

  helm install kube-prometheus-stack oci://ghcr.io/prometheus-community/charts/kube-prometheus-stack --namespace monitoring --create-namespace` -}}
  {{- end -}}

  {{- if $missing }}{{ fail (join "\n\n" $missing) }}{{ end -}}
{{- end -}}
