{{- include "platform" . }}{{ $p := .Platform }}
{{- if or .Values.alerts.enabled $p.packaging }}
{{- /* No order needs these, so Helm may delete them. In deploy/, the kustomization sets the namespace and the labels. */}}
{{- $place := dict }}
{{- if not $p.packaging }}
  {{- $place = dict "namespace" .Values.crossplaneNamespace "labels" (.Values.alerts.labels | default dict) }}
{{- end }}
---
# File: deploy/alerts/rules.yaml
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- merge (dict "name" "objectbucket") $place | toYaml | nindent 2 }}
spec:
  groups:
    - name: objectbucket
      rules:
        - alert: ObjectBucketFunctionDown
          expr: absent(up{job="function-objectbucket"} == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No pod of the function answers. Orders stall; buckets are unharmed.
        # Crossplane's own metric also counts calls that never reach the function.
        - alert: ObjectBucketFunctionFailing
          expr: >-
            sum(rate(function_run_function_response_total{
            function_name="{{ $p.function.name }}", grpc_code!="OK"}[5m])) > 0
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: Crossplane's calls to the function fail. See an order's Synced condition and the function's log.
        - alert: PlatformSettingsInvalid
          expr: >-
            sum by (kind) (rate(objectbucket_function_runs_total{kind!="unknown", reason="InvalidSettings"}[5m])) > 0
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: "The settings for {{`{{ $labels.kind }}`}} are missing or faulty, so its orders are on hold. Their Provisioned condition names the field."
        - alert: PlatformOrdersStuck
          expr: >-
            sum by (kind, reason)
            (rate(objectbucket_function_runs_total{kind!="unknown", reason=~"InvalidOrder|ProviderError"}[5m])) > 0
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: "Orders have reported {{`{{ $labels.reason }}`}} for an hour. kubectl get {{`{{ $labels.kind | toLower }}`}} -A shows which."
        - alert: BackupFailed
          # An order that has failed runs every two minutes, on any of the function's pods.
          expr: time() - max by (kind, order) (objectbucket_order_backup_failed_timestamp_seconds) < 300
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: "A backup of the {{`{{ $labels.kind }} {{ $labels.order }}`}} has failed or is overdue. Its Provisioned condition has the cause."
        - alert: ObjectBucketResourcesUnsynced
          expr: >-
            max by (gvk) (
            crossplane_managed_resource_exists{gvk=~"({{ if $p.backend.rds }}rds.aws.m.upbound.io|ec2.aws.m.upbound.io|{{ end }}s3.aws.m.upbound.io|minio.objectbucket.fn.crossplane.io)/.*"}
            - crossplane_managed_resource_synced) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "{{`{{ $value }}`}} of {{`{{ $labels.gvk }}`}} have been unsynced for half an hour. Check the provider's credentials and quotas."
---
# File: deploy/alerts/monitors.yaml
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- merge (dict "name" "objectbucket") $place | toYaml | nindent 2 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [function-objectbucket, provider-objectbucket-minio, crossplane]
  podMetricsEndpoints:
    - port: metrics
{{- with index $p.packages "provider-aws-s3" }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- merge (dict "name" "provider-aws-s3") $place | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels:
      pkg.crossplane.io/provider: {{ .name }}
  podMetricsEndpoints:
    - port: metrics
{{- end }}
{{- if $p.backend.rds }}
---
# File: deploy/alerts/monitors-rds.yaml
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- merge (dict "name" "postgresdatabase-providers") $place | toYaml | nindent 2 }}
spec:
  selector:
    matchExpressions:
      - key: pkg.crossplane.io/provider
        operator: In
        values: [{{ (index $p.packages "provider-aws-rds").name }}, {{ (index $p.packages "provider-aws-ec2").name }}]
  podMetricsEndpoints:
    - port: metrics
{{- end }}
{{- end }}
