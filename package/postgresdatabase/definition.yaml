# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: postgresdatabases.platform.example.com
spec:
  defaultCompositionRef:
    name: postgresdatabase-cnpg
  group: platform.example.com
  names:
    kind: PostgresDatabase
    plural: postgresdatabases
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.size
      name: SIZE
      type: string
    - jsonPath: .status.version
      name: VERSION
      type: integer
    - jsonPath: .status.onDelete
      name: ON-DELETE
      type: string
    - jsonPath: .status.conditions[?(@.type=="Provisioned")].reason
      name: STATE
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: A PostgresDatabase is a PostgreSQL server with one database, and
          a Secret to connect with.
        properties:
          spec:
            description: What the team asks for.
            properties:
              allowRestoreTo:
                description: The other namespaces whose orders may copy this database
                  with restoreFrom.
                items:
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
                maxItems: 20
                type: array
                x-kubernetes-list-type: set
              costCenter:
                description: 'Who pays: 4 to 6 digits, in quotes.'
                maxLength: 6
                type: string
                x-kubernetes-validations:
                - message: write 4 to 6 digits in quotes
                  rule: self.matches('^[0-9]{4,6}$')
              deletionProtection:
                default: false
                description: Refuses the deletion of the order and of its namespace.
                  It also retains the database.
                type: boolean
              highAvailability:
                default: false
                description: Keeps a standby that has every committed row, and takes
                  over if the server fails.
                type: boolean
              recoveryDays:
                description: For how many days the database can go back to any second.
                  0 switches that off. The platform's default is usually 7.
                format: int32
                maximum: 35
                minimum: 0
                type: integer
              region:
                description: The AWS region, only for RDS. The default is the same as
                  for a bucket. You cannot change it later.
                enum:
                - eu-central-1
                - eu-west-1
                type: string
              restoreFrom:
                description: Fills a new database from a backup or from another database,
                  once. You cannot add it later.
                properties:
                  backupSchedule:
                    description: The BackupSchedule that has made the backup, in this
                      namespace.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: write the name of a BackupSchedule in this namespace
                      rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
                  database:
                    description: The PostgresDatabase to copy. In the cluster, it may
                      be gone.
                    maxLength: 47
                    type: string
                    x-kubernetes-validations:
                    - message: write the name of a PostgresDatabase
                      rule: self.matches('^[a-z]([a-z0-9-]*[a-z0-9])?$')
                  namespace:
                    description: That database's namespace, if it is another. Its allowRestoreTo
                      must list this one.
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                    - message: write the name of a namespace
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                  snapshot:
                    description: The ID of restic's snapshot, in quotes. The default
                      is the latest good one that has rows.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: 'write the ID of a snapshot: 8 to 64 of 0-9 and a-f,
                        in quotes'
                      rule: self.matches('^[0-9a-f]{8,64}$')
                  time:
                    description: |-
                      Such as "2027-01-02T14:02:00Z". A database gives what was committed before this time, and by default all.
                      A schedule gives its last good backup up to it.
                    format: date-time
                    maxLength: 40
                    type: string
                type: object
                x-kubernetes-validations:
                - message: write either backupSchedule or database
                  rule: has(self.backupSchedule) != has(self.database)
                - fieldPath: .snapshot
                  message: 'is only for backupSchedule: write time instead'
                  rule: '!has(self.snapshot) || !has(self.database)'
                - fieldPath: .namespace
                  message: 'is only for database: remove it'
                  rule: '!has(self.__namespace__) || has(self.database)'
                - fieldPath: .time
                  message: 'cannot be used with snapshot: remove one of the two'
                  rule: '!has(self.snapshot) || !has(self.time)'
              retainOnDelete:
                default: true
                description: Keeps the database when the order is deleted. A new order
                  of the same name finds it.
                type: boolean
              size:
                default: small
                description: How much CPU, memory and storage the database gets. The
                  setting sizes has the numbers.
                enum:
                - small
                - medium
                - large
                type: string
              storageGi:
                description: The size of the disk in GiB. The default is that of the
                  size. It can only grow.
                format: int32
                maximum: 65536
                minimum: 1
                type: integer
              version:
                description: |-
                  The major version of PostgreSQL. The default is the newest that the platform
                  offers when the database is made. You cannot change it later.
                format: int32
                maximum: 99
                minimum: 14
                type: integer
            required:
            - costCenter
            type: object
          status:
            description: What the backend shows.
            properties:
              adminSecretName:
                description: |-
                  The Secret with the superuser's password, in the cluster.
                  It exists only while a BackupSchedule or a restore needs it.
                type: string
              database:
                description: Whether the database is New, Exists, or is Missing. An
                  order never replaces a missing one with an empty one.
                enum:
                - New
                - Exists
                - Missing
                type: string
              host:
                description: The host to connect to.
                type: string
              observedGeneration:
                description: The generation of the order that the status is about, whether
                  or not it is provisioned.
                format: int64
                type: integer
              onDelete:
                description: 'What deleting the order would do now: Retain the database,
                  or Delete it.'
                enum:
                - Retain
                - Delete
                type: string
              provisionedGeneration:
                description: The generation of the order that is provisioned. It is
                  absent while Provisioned is false.
                format: int64
                type: integer
              recovery:
                description: It is absent if the database has no recovery.
                properties:
                  archiving:
                    description: Whether new commits reach the archive.
                    type: boolean
                  from:
                    description: The earliest time for restoreFrom. It is absent until
                      the first base backup.
                    format: date-time
                    type: string
                  lastTestTime:
                    description: When the archive last passed its test. RDS has no such
                      test.
                    format: date-time
                    type: string
                type: object
              region:
                description: The database's region, on RDS.
                type: string
              restoredFrom:
                description: What spec.restoreFrom has restored, or what the order has
                  come back from.
                properties:
                  database:
                    description: The namespace and name of the database whose archive
                      it was.
                    type: string
                  snapshot:
                    description: The ID of a schedule's backup.
                    type: string
                  time:
                    description: The moment that the backup shows. From an archive,
                      it is that of the last commit.
                    format: date-time
                    type: string
                type: object
              secretName:
                description: The Secret for envFrom. It is absent until the database
                  is usable.
                type: string
              storageGi:
                description: The size of the disk in GiB that the backend was asked
                  for.
                format: int32
                type: integer
              version:
                description: The database's major version.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'metadata.name becomes a part of host names: use up to 47 of a-z,
            0-9 and hyphens, with a letter first and no dot'
          rule: self.metadata.name.matches('^[a-z]([a-z0-9-]{0,45}[a-z0-9])?$')
        - fieldPath: .spec.version
          message: 'cannot be changed, because a database keeps its major version: make
            a new order and copy the data'
          rule: '!has(self.spec.version) || self.spec.?version == oldSelf.spec.?version
            || (has(oldSelf.status) ? oldSelf.status.?version.orValue(self.spec.version)
            == self.spec.version : !has(oldSelf.spec.version))'
        - fieldPath: .spec.storageGi
          message: 'can only grow, because a disk cannot shrink: write at least status.storageGi'
          rule: '!has(self.spec.storageGi) || self.spec.?storageGi == oldSelf.spec.?storageGi
            || self.spec.storageGi >= (has(oldSelf.status) ? oldSelf.status.?storageGi.orValue(0)
            : oldSelf.spec.?storageGi.orValue(0))'
        - fieldPath: .spec.region
          message: 'cannot be changed, because a database cannot move: make a new order
            in the other region and copy the data'
          rule: '(has(self.spec.region) ? has(oldSelf.spec.region) && self.spec.region
            == oldSelf.spec.region : !has(oldSelf.spec.region)) || has(oldSelf.status)
            && (!has(oldSelf.status.region) || has(self.spec.region) && self.spec.region
            == oldSelf.status.region)'
        - fieldPath: .spec.restoreFrom
          message: 'is only for a new database: make a new order with another name'
          rule: '!has(self.spec.restoreFrom) || has(oldSelf.spec.restoreFrom) && (self.spec.restoreFrom
            == oldSelf.spec.restoreFrom || !has(oldSelf.status) || !has(oldSelf.status.secretName))'
    served: true
