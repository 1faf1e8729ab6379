# Good and bad orders, for check and for the API server. "Cases" in docs/testing.md has the format.
base:
  apiVersion: platform.example.com/v1alpha1
  kind: PostgresDatabase
  metadata: {namespace: shop, name: db}
  spec: {costCenter: "4711"}
settings:
  - apiVersion: apiextensions.crossplane.io/v1beta1
    kind: EnvironmentConfig
    metadata: {name: postgresdatabase-cnpg}
    data:
      storageClass: fast
  - apiVersion: apiextensions.crossplane.io/v1beta1
    kind: EnvironmentConfig
    metadata: {name: postgresdatabase-aws}
    data:
      installation: cases
      networks:
        eu-central-1: &network {vpcId: vpc-0a1b2c3d, subnetIds: [subnet-0a1b2c3d, subnet-0a1b2c3e], clientSecurityGroupIds: [sg-0a1b2c3d]}
        eu-west-1: *network
cases:
  - {spec: {}}
  - {spec: {size: large, version: 17, storageGi: 65536, highAvailability: true, retainOnDelete: false, deletionProtection: true}}
  - {spec: {storageGi: 1}}

  - {spec: {costCenter: null}, fault: "spec.costCenter: is missing"}
  - {spec: {costCenter: "471"}, fault: spec.costCenter}
  - {spec: {costCenter: 4711}, fault: spec.costCenter, check: quote it}
  - {spec: {size: huge}, fault: spec.size}
  - {spec: {size: ""}, fault: spec.size}
  - {spec: {version: 13}, fault: spec.version}
  - {spec: {version: 100}, fault: spec.version}
  - {spec: {version: "17"}, fault: spec.version}
  - {spec: {version: 17.2}, fault: spec.version}
  - {spec: {version: 99}, fault: spec.version, check: is not offered here, beyondSchema: true}
  - {spec: {storageGi: 0}, fault: spec.storageGi}
  - {spec: {storageGi: 65537}, fault: spec.storageGi}
  - {spec: {storageGi: 20Gi}, fault: spec.storageGi}
  - {spec: {highAvailability: "true"}, fault: spec.highAvailability}
  - {spec: {storage: 20}, fault: "spec.storage: unknown field"}

  - {spec: {crossplane: &rds {compositionSelector: {matchLabels: {backend: rds}}}, region: eu-west-1}}
  - {spec: {crossplane: *rds, region: us-east-1}, fault: spec.region}
  - {spec: {crossplane: *rds, region: ""}, fault: spec.region}
  - {spec: {crossplane: *rds, storageGi: 10}, fault: spec.storageGi, beyondSchema: true}
  # An admission policy refuses these two.
  - {spec: {region: eu-central-1}, fault: spec.region, beyondSchema: true}
  - {spec: {crossplane: {compositionSelector: {matchLabels: {backend: cnpg}}}, region: eu-central-1}, fault: spec.region, beyondSchema: true}

  - {spec: {recoveryDays: 0}}
  - {spec: {recoveryDays: 35, allowRestoreTo: [a, b]}}
  - {spec: {recoveryDays: 36}, fault: spec.recoveryDays}
  - {spec: {recoveryDays: -1}, fault: spec.recoveryDays}
  - {spec: {recoveryDays: 7d}, fault: spec.recoveryDays}
  - {spec: {allowRestoreTo: ["*"]}, fault: "spec.allowRestoreTo[0]"}
  - {spec: {allowRestoreTo: [a, a]}, fault: "spec.allowRestoreTo[1]"}

  - {spec: {restoreFrom: {backupSchedule: nightly}}}
  - {spec: {restoreFrom: {backupSchedule: nightly, snapshot: 0a1b2c3d}}}
  - {spec: {restoreFrom: {backupSchedule: nightly, time: "2020-01-01T03:00:00+01:00"}}}
  - {spec: {restoreFrom: {database: shop}}}
  - {spec: {restoreFrom: {database: shop, namespace: other, time: "2020-01-01T03:00:00.5+01:00"}}}
  - {spec: {restoreFrom: {}}, fault: spec.restoreFrom}
  - {spec: {restoreFrom: {database: shop, backupSchedule: nightly}}, fault: spec.restoreFrom}
  - {spec: {restoreFrom: {database: other/shop}}, fault: spec.restoreFrom.database}
  - {spec: {restoreFrom: {database: shop, namespace: Other}}, fault: spec.restoreFrom.namespace}
  - {spec: {restoreFrom: {backupSchedule: nightly, namespace: other}}, fault: spec.restoreFrom.namespace}
  - {spec: {restoreFrom: {database: shop, snapshot: 0a1b2c3d}}, fault: spec.restoreFrom.snapshot}
  - {spec: {restoreFrom: {database: shop, time: "2020-01-01 14:02"}}, fault: spec.restoreFrom.time}
  - {spec: {restoreFrom: {backupSchedule: other/nightly}}, fault: spec.restoreFrom.backupSchedule}
  - {spec: {restoreFrom: {backupSchedule: nightly, snapshot: latest}}, fault: spec.restoreFrom.snapshot}
  - {spec: {restoreFrom: {backupSchedule: nightly, time: yesterday}}, fault: spec.restoreFrom.time}
  - {spec: {restoreFrom: {backupSchedule: nightly, snapshot: 0a1b2c3d, time: "2020-01-01T03:00:00Z"}}, fault: spec.restoreFrom.time}

  - {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, fault: metadata.name}
  - {metadata: {name: Shop_X}, fault: metadata.name}
  - {metadata: {name: a-}, fault: metadata.name}
  - {metadata: {name: a.b}, fault: metadata.name}
  - {metadata: {name: 1a}, fault: metadata.name}
  - {metadata: {namespace: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - {metadata: {namespace: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, fault: metadata.namespace}
  - {metadata: {namespace: Shop_X}, fault: metadata.namespace}
  - {metadata: {namespace: a.b}, fault: metadata.namespace}
