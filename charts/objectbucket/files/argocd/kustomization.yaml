# Apply with --server-side --field-manager=objectbucket. That adds these keys to
# Argo CD's ConfigMaps. It reports a conflict if a key already has another value.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
generatorOptions:
  disableNameSuffixHash: true
  labels:
    app.kubernetes.io/part-of: argocd
configMapGenerator:
  - name: argocd-cm
    literals:
      - application.resourceTrackingMethod=annotation
    files:
      - resource.exclusions=exclusions.yaml
      - resource.customizations.health.{{ $p.group }}_ObjectBucket=objectbucket.lua
      - resource.customizations.health.{{ $p.group }}_TenantNamespace=objectbucket.lua
      - resource.customizations.health.{{ $p.group }}_ConfigMapSync=objectbucket.lua
      - resource.customizations.health.{{ $p.group }}_PostgresDatabase=objectbucket.lua
      - resource.customizations.health.{{ $p.group }}_BackupSchedule=objectbucket.lua
      - resource.customizations.health.argoproj.io_Application=application.lua
      - resource.customizations.health.pkg.crossplane.io_Provider=package.lua
      - resource.customizations.health.pkg.crossplane.io_Function=package.lua
      - resource.customizations.health.pkg.crossplane.io_Configuration=package.lua
  - name: argocd-cmd-params-cm
    literals:
      # Before Argo CD 3.4, set the controller's variable ARGOCD_K8S_CLIENT_QPS instead.
      - controller.k8s.client.qps=300
