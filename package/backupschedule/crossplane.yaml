# Generated from charts/objectbucket. Do not edit.
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-backupschedule
  annotations:
    meta.crossplane.io/maintainer: The function-objectbucket maintainers
    meta.crossplane.io/source: example.com/platform/function-objectbucket
    meta.crossplane.io/description: Backups of PostgreSQL databases, with restic.
    meta.crossplane.io/readme: |
      Adds the namespaced BackupSchedule of platform.example.com.
      An order streams pg_dump into an ObjectBucket at set times, and a new PostgresDatabase can start from that.
      Orders wait for the settings in deploy/backupschedule, which also has the rights and the policies.
spec:
  crossplane:
    version: ">=v2.4.0-0"
  dependsOn:
    - apiVersion: pkg.crossplane.io/v1
      kind: Function
      package: registry.example.com/platform/function-objectbucket
      version: ">=v0.1.0"
