rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: All is well, apart from a restart and one slow resource
    interval: 1m
    input_series:
      - {series: 'up{job="function-objectbucket", pod="a"}', values: 1x90}
      - {series: 'up{job="function-objectbucket", pod="b"}', values: 0x90}
      - {series: 'function_run_function_response_total{function_name="platform-function-objectbucket", grpc_code="OK"}', values: 0+60x90}
      - {series: 'function_run_function_response_total{function_name="platform-function-objectbucket", grpc_code="Unavailable"}', values: 0x10 3x80}
      - {series: 'function_run_function_response_total{function_name="another", grpc_code="Internal"}', values: 0+1x90}
      - {series: 'objectbucket_function_runs_total{kind="ObjectBucket", outcome="composed", reason="Available"}', values: 0+60x90}
      - {series: 'objectbucket_function_runs_total{kind="ObjectBucket", outcome="fatal", reason="InvalidOrder"}', values: 0+1x20 20x70}
      - {series: 'objectbucket_function_runs_total{kind="TenantNamespace", outcome="composed", reason="Available"}', values: 0+60x90}
      - {series: 'objectbucket_function_runs_total{kind="TenantNamespace", outcome="fatal", reason="InvalidSettings"}', values: 0+1x3 3x87}
      - {series: 'objectbucket_function_runs_total{kind="ConfigMapSync", outcome="composed", reason="InvalidOrder"}', values: 0+1x20 20x70}
      - {series: 'crossplane_managed_resource_exists{gvk="s3.aws.m.upbound.io/v1beta1, Kind=Bucket"}', values: 5x90}
      - {series: 'crossplane_managed_resource_synced{gvk="s3.aws.m.upbound.io/v1beta1, Kind=Bucket"}', values: 4x20 5x70}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[90m])', eval_time: 90m, exp_samples: []}

  - name: Everything fails
    interval: 1m
    input_series:
      - {series: 'up{job="function-objectbucket", pod="a"}', values: 0x90}
      - {series: 'function_run_function_response_total{function_name="platform-function-objectbucket", grpc_code="DeadlineExceeded"}', values: 0+1x90}
      - {series: 'objectbucket_function_runs_total{kind="ObjectBucket", outcome="fatal", reason="InvalidSettings"}', values: 0+1x90}
      - {series: 'objectbucket_function_runs_total{kind="ObjectBucket", outcome="composed", reason="ProviderError"}', values: 0+2x90}
      - {series: 'crossplane_managed_resource_exists{gvk="s3.aws.m.upbound.io/v1beta1, Kind=Bucket"}', values: 5x90}
      - {series: 'crossplane_managed_resource_synced{gvk="s3.aws.m.upbound.io/v1beta1, Kind=Bucket"}', values: 3x90}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="ObjectBucketFunctionDown"}', value: 1}
          - {labels: '{alertname="ObjectBucketFunctionFailing"}', value: 1}
          - {labels: '{alertname="PlatformSettingsInvalid"}', value: 1}
    alert_rule_test:
      - alertname: ObjectBucketResourcesUnsynced
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, gvk: "s3.aws.m.upbound.io/v1beta1, Kind=Bucket"}
            exp_annotations:
              summary: "2 of s3.aws.m.upbound.io/v1beta1, Kind=Bucket have been unsynced for half an hour. Check the provider's credentials and quotas."
      - alertname: PlatformOrdersStuck
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, kind: ObjectBucket, reason: ProviderError}
            exp_annotations:
              summary: Orders have reported ProviderError for an hour. kubectl get objectbucket -A shows which.

  - name: A backup fails, and the next good run clears it
    interval: 1m
    input_series:
      # The pods take turns, and each keeps the time at which it last saw the failure.
      - {series: 'objectbucket_order_backup_failed_timestamp_seconds{kind="PostgresDatabase", order="shop/orders", pod="a"}', values: 0x3 240x3 480x3 720x3 960x10}
      - {series: 'objectbucket_order_backup_failed_timestamp_seconds{kind="PostgresDatabase", order="shop/orders", pod="b"}', values: _ _ 120x3 360x3 600x3 840x10}
    alert_rule_test:
      - {alertname: BackupFailed, eval_time: 5m, exp_alerts: []}
      - alertname: BackupFailed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, kind: PostgresDatabase, order: shop/orders}
            exp_annotations:
              summary: A backup of the PostgresDatabase shop/orders has failed or is overdue. Its Provisioned condition has the cause.
      - {alertname: BackupFailed, eval_time: 25m, exp_alerts: []}

  - name: Each API fails by itself, and a kind that we do not serve raises no alert
    interval: 1m
    input_series:
      - {series: 'objectbucket_function_runs_total{kind="TenantNamespace", outcome="composed", reason="InvalidSettings"}', values: 0+1x90}
      - {series: 'objectbucket_function_runs_total{kind="ConfigMapSync", outcome="composed", reason="InvalidOrder"}', values: 0+1x90}
      - {series: 'objectbucket_function_runs_total{kind="ObjectBucket", outcome="fatal", reason="InvalidSettings"}', values: 0+1x90}
      - {series: 'objectbucket_function_runs_total{kind="unknown", outcome="fatal", reason="InvalidOrder"}', values: 0+1x90}
    alert_rule_test:
      - alertname: PlatformSettingsInvalid
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, kind: ObjectBucket}
            exp_annotations:
              summary: The settings for ObjectBucket are missing or faulty, so its orders are on hold. Their Provisioned condition names the field.
          - exp_labels: {severity: critical, kind: TenantNamespace}
            exp_annotations:
              summary: The settings for TenantNamespace are missing or faulty, so its orders are on hold. Their Provisioned condition names the field.
      - alertname: PlatformOrdersStuck
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, kind: ConfigMapSync, reason: InvalidOrder}
            exp_annotations:
              summary: Orders have reported InvalidOrder for an hour. kubectl get configmapsync -A shows which.
