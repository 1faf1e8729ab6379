{{- if not $p.packaging -}}
# Flux installs Crossplane, and then the platform. Leave out the first two objects and dependsOn if Crossplane runs already.
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: crossplane
  namespace: flux-system
spec:
  interval: 24h
  url: https://charts.crossplane.io/stable
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: crossplane
  namespace: flux-system
spec:
  interval: 1h
  releaseName: crossplane
  targetNamespace: {{ .Values.crossplaneNamespace }}
  storageNamespace: {{ .Values.crossplaneNamespace }}
  install:
    createNamespace: true
  chart:
    spec:
      chart: crossplane
      version: 2.4.3
      sourceRef: {kind: HelmRepository, name: crossplane}
  values:
    {{- .Files.Get "files/crossplane-values.yaml" | fromYaml | toYaml | nindent 4 }}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: objectbucket
  namespace: flux-system
spec:
  interval: 1h
  url: oci://{{ $p.registry }}/charts/objectbucket
  ref:
    tag: {{ .Chart.Version }}
  layerSelector: {mediaType: application/vnd.cncf.helm.chart.content.v1.tar+gzip, operation: copy}
  {{- with .Release.GivenValues.pullSecret }}
  # Flux needs this Secret in its own namespace too.
  secretRef: {name: {{ quote . }}}
  {{- end }}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: objectbucket
  namespace: flux-system
spec:
  interval: 1h
  timeout: 10m
  dependsOn: [{name: crossplane}]
  releaseName: objectbucket
  targetNamespace: {{ .Values.crossplaneNamespace }}
  storageNamespace: {{ .Values.crossplaneNamespace }}
  chartRef: {kind: OCIRepository, name: objectbucket}
  # The chart refuses to start while a prerequisite is missing, so Flux must try again.
  install:
    strategy: {name: RetryOnFailure, retryInterval: 30s}
  upgrade:
    strategy: {name: RetryOnFailure, retryInterval: 2m}
  values:
    {{- toYaml .Release.GivenValues | nindent 4 }}
{{ end -}}
