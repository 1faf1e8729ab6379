# These files are for the Prometheus Operator. Crossplane's chart needs metrics.enabled=true.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: crossplane-system
# kube-prometheus-stack ignores rules and monitors without the name of its Helm release.
labels:
  - pairs:
      release: kube-prometheus-stack
resources:
  - rules.yaml
  - monitors.yaml
  {{- if $p.backend.rds }}
  - monitors-rds.yaml
  {{- end }}
