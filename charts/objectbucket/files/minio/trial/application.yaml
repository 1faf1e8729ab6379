{{- if $p.backend.minio -}}
# An application for the bucket in order.yaml. All that it knows comes from envFrom.
apiVersion: batch/v1
kind: Job
metadata:
  name: app
  namespace: team-a
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: app
          image: docker.io/rclone/rclone:1.73.3
          envFrom:
            - configMapRef: {name: reports-bucket}
            - secretRef: {name: reports-app-bucket}
          command:
            - sh
            - -ec
            - |
              bucket=":s3,provider=Minio,env_auth,no_check_bucket:$BUCKET_NAME"
              echo "Hello from $BUCKET_URL" | rclone --config=/dev/null rcat "$bucket/hello.txt"
              rclone --config=/dev/null cat "$bucket/hello.txt"
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
{{ end -}}
