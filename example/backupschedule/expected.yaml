# BackupSchedule shop/shop-datenbank
# In a cluster, the Job's image suits the version that the database has.
---
apiVersion: platform.example.com/v1alpha1
kind: ObjectBucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    objectbucket.fn.crossplane.io/backup-schedule: shop/shop-datenbank
  name: shop-datenbank-backup
  namespace: shop
spec:
  access:
  - level: ReadWrite
    serviceAccount: shop-datenbank-backup
  costCenter: "4711"
  forceDestroy: false
  lifecycle: []
  retainOnDelete: true
---
apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    crossplane.io/composition-resource-name: cron-job
    objectbucket.fn.crossplane.io/backup-schedule: shop/shop-datenbank
    objectbucket.fn.crossplane.io/repository: '{"bucket":"shop-datenbank-backup","path":"shop-datenbank","serviceAccount":"shop-datenbank-backup","tools":{"jobImage":"registry.example.com/platform/function-objectbucket:v0.1.0","postgresImages":{"14":"docker.io/library/postgres:14","15":"docker.io/library/postgres:15","16":"docker.io/library/postgres:16","17":"docker.io/library/postgres:17","18":"docker.io/library/postgres:18"},"resticImage":"docker.io/restic/restic:0.19.1","memory":"512Mi","scratch":"8Gi","timeoutMinutes":360,"user":65532}}'
    objectbucket.fn.crossplane.io/target: PostgresDatabase shop-postgres
  name: shop-datenbank-backup
  namespace: shop
spec:
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 1
  jobTemplate:
    metadata:
      labels:
        objectbucket.fn.crossplane.io/backup-schedule: shop-datenbank-backup
    spec:
      activeDeadlineSeconds: 21600
      backoffLimit: 2
      podFailurePolicy:
        rules:
        - action: Ignore
          onPodConditions:
          - status: "True"
            type: DisruptionTarget
        - action: FailJob
          onExitCodes:
            operator: In
            values:
            - 10
            - 20
      template:
        metadata:
          labels:
            objectbucket.fn.crossplane.io/backup-schedule: shop-datenbank-backup
        spec:
          automountServiceAccountToken: false
          containers:
          - command:
            - /scratch/backup
            - save
            env:
            - name: RETENTION_DAYS
              value: "14"
            - name: VERIFY
              value: Restore
            - name: TARGET
              value: shop-postgres-postgres
            - name: SCRATCH_BYTES
              value: "8589934592"
            - name: MEMORY_BYTES
              value: "536870912"
            - name: CLIENT_VERSIONS
              value: 14,15,16,17,18
            - name: REPOSITORY_PATH
              value: shop-datenbank
            - name: HOME
              value: /scratch
            - name: SSL_CERT_FILE
              value: /scratch/ca.crt
            - name: GOMAXPROCS
              value: "2"
            - name: PGHOST
              valueFrom:
                secretKeyRef:
                  key: PGHOST
                  name: shop-postgres-postgres
                  optional: true
            - name: PGPORT
              valueFrom:
                secretKeyRef:
                  key: PGPORT
                  name: shop-postgres-postgres
                  optional: true
            - name: PGDATABASE
              valueFrom:
                secretKeyRef:
                  key: PGDATABASE
                  name: shop-postgres-postgres
                  optional: true
            - name: PGUSER
              valueFrom:
                secretKeyRef:
                  key: PGUSER
                  name: shop-postgres-postgres
                  optional: true
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef:
                  key: PGPASSWORD
                  name: shop-postgres-postgres
                  optional: true
            - name: PGSSLMODE
              valueFrom:
                secretKeyRef:
                  key: PGSSLMODE
                  name: shop-postgres-postgres
                  optional: true
            - name: DATABASE_CA
              valueFrom:
                secretKeyRef:
                  key: DATABASE_CA
                  name: shop-postgres-postgres
                  optional: true
            - name: DATABASE_CA_CRT
              valueFrom:
                secretKeyRef:
                  key: ca.crt
                  name: shop-postgres-postgres
                  optional: true
            envFrom:
            - configMapRef:
                name: shop-datenbank-backup-bucket
            - secretRef:
                name: shop-datenbank-backup-shop-datenbank-backup-bucket
                optional: true
            image: docker.io/library/postgres:18
            name: main
            resources:
              limits:
                memory: 512Mi
              requests:
                cpu: 50m
                memory: 256Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              readOnlyRootFilesystem: true
            volumeMounts:
            - mountPath: /scratch
              name: scratch
            - mountPath: /etc/passwd
              name: scratch
              readOnly: true
              subPath: passwd
          enableServiceLinks: false
          initContainers:
          - command:
            - /backup
            - install
            image: registry.example.com/platform/function-objectbucket:v0.1.0
            name: program
            resources:
              limits:
                memory: 512Mi
              requests:
                cpu: 50m
                memory: 256Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              readOnlyRootFilesystem: true
            volumeMounts:
            - mountPath: /scratch
              name: scratch
          - command:
            - /scratch/backup
            - install-restic
            env:
            - name: CA_BUNDLE
            image: docker.io/restic/restic:0.19.1
            name: restic
            resources:
              limits:
                memory: 512Mi
              requests:
                cpu: 50m
                memory: 256Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
              readOnlyRootFilesystem: true
            volumeMounts:
            - mountPath: /scratch
              name: scratch
          restartPolicy: Never
          securityContext:
            runAsGroup: 65532
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile:
              type: RuntimeDefault
          serviceAccountName: shop-datenbank-backup
          volumes:
          - emptyDir:
              sizeLimit: 10Gi
            name: scratch
  schedule: 0 3 * * *
  successfulJobsHistoryLimit: 1
  suspend: false
  timeZone: UTC
---
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  annotations:
    crossplane.io/composition-resource-name: service-account
    objectbucket.fn.crossplane.io/backup-schedule: shop/shop-datenbank
  name: shop-datenbank-backup
  namespace: shop
