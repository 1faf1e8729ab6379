{{- include "platform" . }}{{ $p := .Platform }}
---
# File: deploy/packages/function.yaml
apiVersion: pkg.crossplane.io/v1
kind: Function
{{ include "metadata" (list $p $p.function.name) }}
spec:
  package: {{ $p.image }}
  runtimeConfigRef:
    name: function-objectbucket
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
{{ include "metadata" (list $p "function-objectbucket") }}
spec:
  deploymentTemplate:
    spec:
      replicas: {{ .Values.function.replicas }}
      # As long as the sleep below. So a new version is Healthy only when the old one has ended.
      minReadySeconds: 15
      selector: {}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: function-objectbucket
        spec:
          automountServiceAccountToken: false
          # This covers the sleep below, and the server's 25 seconds.
          terminationGracePeriodSeconds: 45
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            seccompProfile:
              type: RuntimeDefault
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: kubernetes.io/hostname
              whenUnsatisfiable: ScheduleAnyway
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: function-objectbucket
          containers:
            - name: package-runtime
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              # See docs/performance.md. The limit fits the largest request. Raise
              # it in step with --max-recv-message-size.
              resources:
                {{- toYaml .Values.function.resources | nindent 16 }}
              {{- with .Values.function.args }}
              args: {{ toJson . }}
              {{- end }}
              # Crossplane asks DNS for the pods when one ends, and can keep a wrong
              # answer for 30 seconds. So a pod serves on until DNS has the new ones.
              lifecycle:
                preStop:
                  sleep:
                    seconds: 15
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 5
              livenessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 20
                timeoutSeconds: 5
