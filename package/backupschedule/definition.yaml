# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: backupschedules.platform.example.com
spec:
  defaultCompositionRef:
    name: backupschedule
  group: platform.example.com
  names:
    kind: BackupSchedule
    plural: backupschedules
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.target
      name: TARGET
      type: string
    - jsonPath: .spec.cronSchedule
      name: SCHEDULE
      type: string
    - jsonPath: .status.lastSuccessTime
      name: LAST-SUCCESS
      type: date
    - jsonPath: .status.backups[0].verified
      name: VERIFIED
      type: string
    - jsonPath: .status.conditions[?(@.type=="Provisioned")].reason
      name: STATE
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: A BackupSchedule dumps a PostgreSQL database into a bucket, again
          and again.
        properties:
          spec:
            description: What the team asks for.
            properties:
              bucket:
                description: |-
                  An ObjectBucket of this namespace that grants ReadWrite to status.serviceAccountName.
                  Without it, the schedule orders a retained bucket of its own.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'write the name of an object in this namespace: lower-case
                    letters, digits, dots and hyphens'
                  rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
              costCenter:
                description: 'Who pays for the schedule''s own bucket: 4 to 6 digits,
                  in quotes. The default is the target''s.'
                maxLength: 6
                type: string
                x-kubernetes-validations:
                - message: write 4 to 6 digits in quotes
                  rule: self.matches('^[0-9]{4,6}$')
              cronSchedule:
                description: 'When to run: minute, hour, day of the month, month and
                  day of the week, such as "0 3 * * *".'
                maxLength: 200
                type: string
                x-kubernetes-validations:
                - message: 'write five fields: minute, hour, day of the month, month
                    and day of the week, such as 0 3 * * *'
                  rule: self.matches('^ *[0-9A-Za-z*?,/-]+( +[0-9A-Za-z*?,/-]+){4} *$')
                - message: 'never fires, because that month has no such day: write another
                    day'
                  rule: '!self.matches(''^ *[^ ]+ +[^ ]+ +(3[01] +0?2|31 +(0?[469]|11))
                    +[*?] *$'')'
              passwordSecret:
                description: A Secret whose key password encrypts the backups. Keep
                  a copy outside the cluster.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'write the name of an object in this namespace: lower-case
                    letters, digits, dots and hyphens'
                  rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
              retentionDays:
                default: 14
                description: Backups that are older go. The last good one that has rows
                  always stays.
                format: int32
                maximum: 365
                minimum: 1
                type: integer
              suspend:
                default: false
                description: Starts no more runs. Nothing expires meanwhile.
                type: boolean
              target:
                description: The name of the PostgresDatabase to back up, or of the
                  Secret.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'write the name of an object in this namespace: lower-case
                    letters, digits, dots and hyphens'
                  rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
              targetKind:
                default: PostgresDatabase
                description: What the target is. A Secret has the keys PGHOST, PGDATABASE,
                  PGUSER and so on, of any PostgreSQL.
                enum:
                - PostgresDatabase
                - Secret
                type: string
              timeZone:
                default: UTC
                description: The time zone of the schedule, such as Europe/Berlin.
                maxLength: 64
                minLength: 1
                type: string
              verify:
                default: Restore
                description: How a backup is verified. Restore restores it in the Job's
                  pod, and compares the rows. Read only reads it back.
                enum:
                - Restore
                - Read
                type: string
            required:
            - cronSchedule
            - target
            type: object
            x-kubernetes-validations:
            - fieldPath: .costCenter
              message: 'is missing, and a Secret has none: write who pays for the bucket,
                or name one in spec.bucket'
              rule: self.targetKind != 'Secret' || has(self.bucket) || has(self.costCenter)
            - fieldPath: .costCenter
              message: 'is only for a bucket that the schedule orders: remove it, or
                remove spec.bucket'
              rule: '!has(self.bucket) || !has(self.costCenter)'
          status:
            description: What the runs show.
            properties:
              backups:
                description: The newest 20 good backups, the newest first.
                items:
                  description: A Backup is one that has passed its verification.
                  properties:
                    bytes:
                      description: The size of the dump, before compression.
                      format: int64
                      type: integer
                    id:
                      description: The ID for a database's restoreFrom.snapshot.
                      type: string
                    rows:
                      description: The rows of all its tables, and its large objects.
                      format: int64
                      type: integer
                    time:
                      description: The moment that it shows.
                      format: date-time
                      type: string
                    verified:
                      description: Whether it was restored on trial, or only read back.
                      type: string
                  type: object
                type: array
              backupsOf:
                description: |-
                  The database's Secret and the repository that the fields about runs and backups describe.
                  They start afresh when it changes.
                type: string
              bucket:
                description: The ObjectBucket that has the backups.
                type: string
              lastFailure:
                description: Why it failed.
                type: string
              lastFailureTime:
                description: When the last run failed. It is absent after a good run.
                format: date-time
                type: string
              lastNote:
                description: What the last good run has noted.
                type: string
              lastRestoreSeconds:
                description: How long the last trial restore took.
                format: int32
                type: integer
              lastSuccessTime:
                description: When the last good run ended.
                format: date-time
                type: string
              nextRunTime:
                description: When the next run is due. It is absent while no run can
                  start.
                format: date-time
                type: string
              observedGeneration:
                description: The generation of the order that the status is about, whether
                  or not it is provisioned.
                format: int64
                type: integer
              provisionedGeneration:
                description: The generation of the order that is provisioned. It is
                  absent while Provisioned is false.
                format: int64
                type: integer
              runningJob:
                description: The Job of a run that has started, and has not ended.
                type: string
              serverVersion:
                description: The major version that the server has reported.
                format: int32
                type: integer
              serviceAccountName:
                description: The service account that the bucket must grant. The CronJob
                  has the same name.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
