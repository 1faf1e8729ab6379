{{- include "platform" . }}{{ $p := .Platform }}
{{- if not $p.packaging }}
{{- /* Helm, Flux and Argo CD all run this hook. So when they have finished, orders are served. */}}
{{- $namespace := .Values.crossplaneNamespace }}{{ $late := include "lateObjects" . }}
{{- $packages := list }}{{ $definitions := list }}
{{- range $p.packages }}{{ if not .isOwn }}
  {{- $packages = append $packages (printf "%s.pkg.crossplane.io/%s" (lower .kind) .name) }}
{{- end }}{{ end }}
{{- range $p.apis }}
  {{- $definitions = append $definitions (printf "compositeresourcedefinition.apiextensions.crossplane.io/%s.%s" .plural $p.group) }}
{{- end }}
{{- $container := print "command: [kubectl]\n" (include "hookContainer" .Values.kubectlImage) }}
{{- $hook := list . "objectbucket-setup" "post" }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "hook" $hook }}
  namespace: {{ $namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "hook" $hook }}
rules:
  - {apiGroups: [pkg.crossplane.io], resources: [functions, providers], verbs: [get, list, watch]}
  - {apiGroups: [apiextensions.crossplane.io], resources: [compositeresourcedefinitions], verbs: [get, list, watch]}
  - apiGroups: [aws.m.upbound.io, minio.objectbucket.fn.crossplane.io]
    resources: [clusterproviderconfigs]
    resourceNames: [aws-platform, minio-platform]
    verbs: [get, create, patch]
  {{- if $p.backend.cnpg }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [cnpg-mutating-webhook-configuration, cnpg-validating-webhook-configuration]
    verbs: [get, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "hook" $hook }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: objectbucket-setup}
subjects:
  - {kind: ServiceAccount, name: objectbucket-setup, namespace: {{ $namespace }}}
---
apiVersion: v1
kind: ConfigMap
{{ include "hook" $hook }}
  namespace: {{ $namespace }}
data:
  objects.yaml: {{ toJson $late }}
---
{{ include "hookJob" (append $hook 4) }}
      serviceAccountName: objectbucket-setup
      initContainers:
        - name: packages
          args: {{ concat (list "wait" "--for=condition=Healthy" "--timeout=10m") $packages | toJson }}
          {{- nindent 10 $container }}
        {{- if $definitions }}
        - name: apis
          args: {{ concat (list "wait" "--for=condition=Established" "--timeout=10m") $definitions | toJson }}
          {{- nindent 10 $container }}
        {{- end }}
      containers:
        - name: apply
          {{- if $late }}
          args: [apply, --server-side, --force-conflicts, --field-manager=objectbucket, --filename=/setup/objects.yaml]
          {{- else }}
          # A pod needs a container, even with nothing to apply.
          args: [version, --client]
          {{- end }}
          volumeMounts: [{name: setup, mountPath: /setup}]
          {{- nindent 10 $container }}
      volumes:
        - {name: setup, configMap: {name: objectbucket-setup}}
{{- end }}
