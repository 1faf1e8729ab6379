{{- if $p.backend.minio -}}
# A MinIO server for trying things out. It has no TLS, and it loses its data with its pod.
# The image is a community's build of MinIO. We have not tested it.
# It needs the namespace minio, and there the Secret minio-root with a password.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: minio
  namespace: minio
spec:
  selector:
    matchLabels: {app: minio}
  template:
    metadata:
      labels: {app: minio}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: minio
          image: docker.io/pgsty/minio:RELEASE.2026-08-04T00-00-00Z
          command: [minio, server, /data/buckets]
          env:
            - {name: HOME, value: /data}
            - {name: MINIO_UPDATE, value: "off"}
            - {name: MINIO_CALLHOME_ENABLE, value: "off"}
            - {name: MINIO_BROWSER, value: "off"}
            - {name: MINIO_ROOT_USER, value: root}
            - name: MINIO_ROOT_PASSWORD
              valueFrom:
                secretKeyRef: {name: minio-root, key: password}
            # This gives mc, inside the pod, the alias minio.
            - {name: MC_HOST_minio, value: "http://root:$(MINIO_ROOT_PASSWORD)@127.0.0.1:9000"}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          readinessProbe:
            httpGet: {path: /minio/health/cluster, port: 9000}
            periodSeconds: 2
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - {name: data, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: minio
  namespace: minio
spec:
  selector: {app: minio}
  ports:
    - {name: s3, port: 9000}
{{ end -}}
