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
  retainOnDelete: true
---
apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    crossplane.io/composition-resource-name: cron-job
    objectbucket.fn.crossplane.io/backup-schedule: shop/shop-datenbank
    objectbucket.fn.crossplane.io/repository: '{"bucket":"shop-datenbank-backup","path":"shop-datenbank","serviceAccount":"shop-datenbank-backup","tools":{"postgresImages":{"14":"docker.io/library/postgres:14","15":"docker.io/library/postgres:15","16":"docker.io/library/postgres:16","17":"docker.io/library/postgres:17","18":"docker.io/library/postgres:18"},"resticImage":"docker.io/restic/restic:0.18.1","memory":"512Mi","timeoutMinutes":360}}'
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
      backoffLimit: 1
      podFailurePolicy:
        rules:
        - action: FailJob
          onExitCodes:
            operator: In
            values:
            - 10
            - 11
            - 12
            - 13
            - 14
            - 20
            - 21
            - 22
      template:
        metadata: {}
        spec:
          automountServiceAccountToken: false
          containers:
          - command:
            - sh
            - -c
            - |
              set -u
              export PATH="$HOME:$PATH" TZ=UTC PGCONNECT_TIMEOUT=20
              if [ -n "${AWS_ENDPOINT_URL_S3:-}" ]; then
                server=${AWS_ENDPOINT_URL_S3%/} region=$AWS_REGION
              else
                server=s3.$BUCKET_REGION.amazonaws.com region=$BUCKET_REGION
                case $region in cn-*) server=$server.cn ;; esac
              fi
              export RESTIC_REPOSITORY="s3:$server/$BUCKET_NAME/$REPOSITORY_PATH" AWS_DEFAULT_REGION="$region"
              echo "The repository is $RESTIC_REPOSITORY"
              restic() { command restic --no-cache "--insecure-no-password=$NO_PASSWORD" "$@"; }
              ask_database() {
                for _ in 1 2 3 4 5 6 7 8 9 10; do
                  pg_isready --quiet && break
                  sleep 3
                done
                psql --no-psqlrc --no-password -qAtc "$1"
              }
              open_repository() {
                timeout 30 restic --no-cache "--insecure-no-password=$NO_PASSWORD" cat config --no-lock >/dev/null
                case $? in
                  0) ;;
                  10) return 1 ;;
                  12) exit 12 ;;
                  *) exit 11 ;;
                esac
              }
              snapshots() {
                restic snapshots --no-lock --json --host backupschedule "$@" >"$HOME/snapshots" 2>"$HOME/warnings"
                status=$?
                cat "$HOME/warnings" >&2
                [ "$status" = 0 ] && ! grep -qE 'Ignoring|could not load' "$HOME/warnings" || return
                grep -oE '"(time|id)":"[^"]*"' "$HOME/snapshots" | cut -d '"' -f 4 | paste -d ' ' - - | sort
              }
              show_backups() {
                echo 'The repository has these backups:'
                restic snapshots --no-lock --compact --host backupschedule || true
              }
              tag=$(ask_database "select case when exists (select from pg_class c join pg_namespace n on n.oid = relnamespace
                where relkind = 'r' and nspname !~ '^(pg_|information_schema)' and pg_relation_size(c.oid) > 0) then 'data' else 'empty' end") || exit 10
              open_repository || restic init || exit 11
              while :; do
                restic unlock || exit 11
                restic backup --host backupschedule --tag "$tag" --stdin-filename database.dump --stdin-from-command -- \
                  pg_dump --no-password --format=custom --compress=0
                case $? in
                  0) break ;;
                  11) sleep 30 ;;
                  *) exit 13 ;;
                esac
              done
              all=$(snapshots) && with_data=$(snapshots --tag data) || exit 14
              limit=$(date -d "@$(($(date +%s) - RETENTION_DAYS * 86400))" +%Y-%m-%dT%H:%M:%S) || exit 14
              expired=$(echo "$all" | awk -v limit="$limit" -v last="${with_data##* }" '$1 < limit && $2 != last "" { print $2 }') || exit 14
              [ -z "$expired" ] || restic forget --prune $expired
              case $? in
                0) ;;
                11) echo 'The repository is locked, so a later run removes the old backups.' ;;
                *) exit 14 ;;
              esac
              show_backups
            env:
            - name: RETENTION_DAYS
              value: "14"
            - name: REPOSITORY_PATH
              value: shop-datenbank
            - name: NO_PASSWORD
              value: "true"
            - name: HOME
              value: /scratch
            - name: TMPDIR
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
          enableServiceLinks: false
          initContainers:
          - command:
            - sh
            - -c
            - cp "$(command -v restic)" /scratch/restic && { cat /etc/ssl/certs/ca-certificates.crt;
              echo "$CA_BUNDLE"; } >/scratch/ca.crt
            env:
            - name: CA_BUNDLE
            image: docker.io/restic/restic:0.18.1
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
          - emptyDir: {}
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
