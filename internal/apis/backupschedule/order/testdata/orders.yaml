# Good and bad orders, for check and for the API server. "Cases" in docs/testing.md has the format.
base:
  apiVersion: platform.example.com/v1alpha1
  kind: BackupSchedule
  metadata: {namespace: shop, name: nightly}
  spec: {target: db, cronSchedule: "0 3 * * *", costCenter: "4711"}
cases:
  - {spec: {}}
  - {spec: {retentionDays: 365, timeZone: Europe/Berlin, suspend: true, verify: Read, passwordSecret: my.password}}
  - {spec: {targetKind: Secret}}
  - {spec: {targetKind: Secret, bucket: archive, costCenter: null}}

  - {spec: {cronSchedule: "*/15 1-5 1,15 jan-jun MON"}}
  - {spec: {cronSchedule: "0 3 29 2 *"}}
  - {spec: {cronSchedule: null}, fault: "spec.cronSchedule: is missing"}
  - {spec: {cronSchedule: "@daily"}, fault: spec.cronSchedule}
  - {spec: {cronSchedule: "0 0 3 * * *"}, fault: spec.cronSchedule, check: five fields, server: five fields}
  - {spec: {cronSchedule: "TZ=UTC 0 3 * * *"}, fault: spec.cronSchedule}
  - {spec: {cronSchedule: "0 3 31 2 *"}, fault: spec.cronSchedule, check: never fires, server: never fires}
  - {spec: {cronSchedule: "0 3 30,31 feb *"}, fault: spec.cronSchedule, check: never fires, beyondSchema: true}
  - {spec: {cronSchedule: "60 3 * * *"}, fault: spec.cronSchedule, beyondSchema: true}
  - {spec: {timeZone: ""}, fault: spec.timeZone}
  - {spec: {timeZone: Europe/Bonn}, fault: spec.timeZone, beyondSchema: true}

  - {spec: {target: null}, fault: "spec.target: is missing"}
  - {spec: {target: other/db}, fault: spec.target}
  - {spec: {targetKind: Deployment}, fault: spec.targetKind}
  - {spec: {retentionDays: 0}, fault: spec.retentionDays}
  - {spec: {retentionDays: 366}, fault: spec.retentionDays}
  - {spec: {retentionDays: 14d}, fault: spec.retentionDays}
  - {spec: {verify: None}, fault: spec.verify}
  - {spec: {suspend: "true"}, fault: spec.suspend}
  - {spec: {bucket: "a; rm", costCenter: null}, fault: spec.bucket}
  - {spec: {bucket: "", costCenter: null}, fault: spec.bucket}
  - {spec: {passwordSecret: My_Password}, fault: spec.passwordSecret}
  - {spec: {costCenter: abc}, fault: spec.costCenter}
  - {spec: {targetKind: Secret, costCenter: null}, fault: "spec.costCenter: is missing"}
  - {spec: {bucket: archive}, fault: spec.costCenter}
  - {spec: {schedule: "0 3 * * *"}, fault: "spec.schedule: unknown field"}

  - {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, fault: metadata.name}
  - {metadata: {name: Shop_X}, fault: metadata.name}
  - {metadata: {name: a-}, fault: metadata.name}
  - {metadata: {name: 1.a-b}}
  - {metadata: {namespace: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - {metadata: {namespace: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, fault: metadata.namespace}
  - {metadata: {namespace: Shop_X}, fault: metadata.namespace}
  - {metadata: {namespace: a.b}, fault: metadata.namespace}
