# The kustomization has this file only if DATABASE_BACKENDS lists rds.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: postgresdatabase-providers
spec:
  selector:
    matchExpressions:
      - key: pkg.crossplane.io/provider
        operator: In
        values: [crossplane-contrib-provider-aws-rds, crossplane-contrib-provider-aws-ec2]
  podMetricsEndpoints:
    - port: metrics
