apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: objectbucket
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [function-objectbucket, provider-objectbucket-minio, crossplane]
  podMetricsEndpoints:
    - port: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: provider-aws-s3
spec:
  selector:
    matchLabels:
      pkg.crossplane.io/provider: crossplane-contrib-provider-aws-s3
  podMetricsEndpoints:
    - port: metrics
