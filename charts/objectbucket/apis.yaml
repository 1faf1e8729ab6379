# What the templates know about each API and its backends. An API without a choice has the one backend "only".
#
# folder, package, and the keys that end in File say where an object goes in deploy/ and package/.
objectbucket:
  kind: ObjectBucket
  folder: platform
  package: configuration
  configurationFile: packages/configuration.yaml
  isNamespaced: true
  backends:
    aws:
      composition: objectbucket-aws
      compositionFile: composition.yaml
      input: Settings
      config: objectbucket
      configFile: settings.yaml
      policyPrefix: objectbucket
      groups: [s3.aws.m.upbound.io]
      dataCRD: buckets.s3.aws.m.upbound.io
      providers: [provider-family-aws, provider-aws-s3]
      activates:
        - buckets.s3.aws.m.upbound.io
        - bucketcorsconfigurations.s3.aws.m.upbound.io
        - bucketinventories.s3.aws.m.upbound.io
        - bucketlifecycleconfigurations.s3.aws.m.upbound.io
        - bucketloggings.s3.aws.m.upbound.io
        - bucketmetrics.s3.aws.m.upbound.io
        - bucketnotifications.s3.aws.m.upbound.io
        - bucketobjectlockconfigurations.s3.aws.m.upbound.io
        - bucketownershipcontrols.s3.aws.m.upbound.io
        - bucketpolicies.s3.aws.m.upbound.io
        - bucketpublicaccessblocks.s3.aws.m.upbound.io
        - bucketreplicationconfigurations.s3.aws.m.upbound.io
        - bucketserversideencryptionconfigurations.s3.aws.m.upbound.io
        - bucketversionings.s3.aws.m.upbound.io
    minio:
      composition: objectbucket-minio
      compositionFile: composition-minio.yaml
      input: MinIOSettings
      config: objectbucket-minio
      configFile: settings-minio.yaml
      policyPrefix: objectbucket-minio
      groups: [minio.objectbucket.fn.crossplane.io]
      dataCRD: buckets.minio.objectbucket.fn.crossplane.io
      providers: [provider-objectbucket-minio]
tenantnamespace:
  kind: TenantNamespace
  backends:
    only: {input: TenantNamespaceSettings}
configmapsync:
  kind: ConfigMapSync
  backends:
    only: {input: ConfigMapSyncSettings}
postgresdatabase:
  kind: PostgresDatabase
  isNamespaced: true
  backends:
    cnpg:
      composition: postgresdatabase-cnpg
      input: CNPGSettings
      config: postgresdatabase-cnpg
      dataCRD: clusters.postgresql.cnpg.io
    rds:
      composition: postgresdatabase-aws
      compositionFile: composition-aws.yaml
      input: RDSSettings
      config: postgresdatabase-aws
      configFile: settings-aws.yaml
      policyPrefix: postgresdatabase
      groups: [rds.aws.m.upbound.io, ec2.aws.m.upbound.io]
      dataCRD: instances.rds.aws.m.upbound.io
      providers: [provider-family-aws, provider-aws-rds, provider-aws-ec2]
      activates:
        - instances.rds.aws.m.upbound.io
        - parametergroups.rds.aws.m.upbound.io
        - subnetgroups.rds.aws.m.upbound.io
        - securitygroups.ec2.aws.m.upbound.io
        - securitygroupingressrules.ec2.aws.m.upbound.io
backupschedule:
  kind: BackupSchedule
  isNamespaced: true
  backends:
    only: {input: BackupScheduleSettings}
