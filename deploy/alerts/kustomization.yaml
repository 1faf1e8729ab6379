# These files are for the Prometheus Operator. Crossplane's chart needs metrics.enabled=true.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: crossplane-system
resources:
  - rules.yaml
  - monitors.yaml
