{{- include "platform" . }}{{ $p := .Platform }}
{{- with index $p.packages "provider-objectbucket-minio" }}
---
# File: deploy/packages/provider-minio.yaml
apiVersion: pkg.crossplane.io/v1
kind: Provider
{{ include "metadata" (list $p .name (include "neverPruned" .)) }}
spec:
  package: {{ .repository }}:{{ .version }}
  runtimeConfigRef:
    name: provider-objectbucket-minio
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
{{ include "metadata" (list $p "provider-objectbucket-minio") }}
spec:
  deploymentTemplate:
    spec:
      selector: {}
      # Two pods at once would each give a new User a key of their own.
      strategy:
        type: Recreate
      template:
        metadata:
          labels:
            app.kubernetes.io/name: provider-objectbucket-minio
        spec:
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: package-runtime
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              # See docs/performance.md.
              resources:
                requests:
                  cpu: 50m
                  memory: 128Mi
                limits:
                  memory: 256Mi
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 8081
                periodSeconds: 5
              livenessProbe:
                httpGet:
                  path: /healthz
                  port: 8081
                periodSeconds: 20
                timeoutSeconds: 5
{{- end }}
