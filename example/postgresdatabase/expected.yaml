# PostgresDatabase shop/shop-postgres
# In a cluster, a Job first looks into the archive, and a new database starts from what it finds.
# A cluster first checks that the namespace's quota has room, and that the volumes can grow.
# The Secret appears when the database is usable, with its real host and a generated password.
---
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  annotations:
    crossplane.io/composition-resource-name: archive-account
    objectbucket.fn.crossplane.io/database: shop/shop-postgres
  labels:
    objectbucket.fn.crossplane.io/database: shop-postgres
  name: shop-postgres-pg-archive
  namespace: shop
---
apiVersion: platform.example.com/v1alpha1
kind: ObjectBucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: archive-bucket
    objectbucket.fn.crossplane.io/database: shop/shop-postgres
  labels:
    objectbucket.fn.crossplane.io/database: shop-postgres
  name: shop-postgres-pg-archive
  namespace: shop
spec:
  access:
  - level: ReadWrite
    serviceAccount: shop-postgres-pg
  - level: ReadWrite
    serviceAccount: shop-postgres-pg-archive
  costCenter: "4711"
  forceDestroy: false
  lifecycle: []
  retainOnDelete: true
---
apiVersion: postgresql.cnpg.io/v1
kind: ScheduledBackup
metadata:
  annotations:
    crossplane.io/composition-resource-name: archive-schedule
    objectbucket.fn.crossplane.io/database: shop/shop-postgres
  labels:
    objectbucket.fn.crossplane.io/database: shop-postgres
  name: shop-postgres-pg
  namespace: shop
spec:
  backupOwnerReference: self
  cluster:
    name: shop-postgres-pg
  immediate: true
  method: plugin
  pluginConfiguration:
    name: barman-cloud.cloudnative-pg.io
  schedule: 0 30 1 * * *
  target: primary
---
apiVersion: barmancloud.cnpg.io/v1
kind: ObjectStore
metadata:
  annotations:
    crossplane.io/composition-resource-name: archive-store
    objectbucket.fn.crossplane.io/database: shop/shop-postgres
  labels:
    objectbucket.fn.crossplane.io/database: shop-postgres
    velero.io/exclude-from-backup: "true"
  name: shop-postgres-pg-archive
  namespace: shop
spec:
  configuration:
    data:
      compression: snappy
      immediateCheckpoint: true
    destinationPath: s3://BUCKET/
    s3Credentials:
      inheritFromIAMRole: true
    wal:
      compression: zstd
      maxParallel: 1
  instanceSidecarConfiguration:
    env:
    - name: AWS_MAX_ATTEMPTS
      value: "2"
    - name: AWS_DEFAULT_REGION
      value: REGION
    resources:
      limits:
        memory: 512Mi
      requests:
        cpu: 10m
        memory: 128Mi
  retentionPolicy: 7d
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
    objectbucket.fn.crossplane.io/archive: '{"days":7}'
    objectbucket.fn.crossplane.io/cost-center: "4711"
    objectbucket.fn.crossplane.io/database: shop/shop-postgres
  labels:
    objectbucket.fn.crossplane.io/cost-center: "4711"
    objectbucket.fn.crossplane.io/database: shop-postgres
    objectbucket.fn.crossplane.io/postgres-version: "18"
  name: shop-postgres-pg
  namespace: shop
spec:
  affinity:
    additionalPodAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - podAffinityTerm:
          labelSelector:
            matchLabels:
              cnpg.io/cluster: shop-postgres-pg
              cnpg.io/podRole: instance
          topologyKey: topology.kubernetes.io/zone
        weight: 100
  bootstrap:
    initdb:
      dataChecksums: true
      database: app
      localeCType: C.UTF-8
      localeCollate: C
      owner: app
  enablePDB: false
  imageName: ghcr.io/cloudnative-pg/postgresql:18-standard-trixie
  inheritedMetadata:
    annotations:
      objectbucket.fn.crossplane.io/database: shop/shop-postgres
    labels:
      objectbucket.fn.crossplane.io/cost-center: "4711"
      objectbucket.fn.crossplane.io/database: shop-postgres
      objectbucket.fn.crossplane.io/postgres-version: "18"
  instances: 1
  plugins:
  - enabled: true
    isWALArchiver: true
    name: barman-cloud.cloudnative-pg.io
    parameters:
      barmanObjectName: shop-postgres-pg-archive
      serverName: LIFE
  postgresql:
    parameters:
      archive_timeout: 30s
      max_slot_wal_keep_size: 5120MB
      shared_buffers: 256MB
    pg_hba:
    - hostnossl all all all reject
  resources:
    limits:
      memory: 1Gi
    requests:
      cpu: 500m
      memory: 1Gi
  smartShutdownTimeout: 15
  storage:
    size: 20Gi
    storageClass: fast
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: network-policy
    objectbucket.fn.crossplane.io/database: shop/shop-postgres
  labels:
    objectbucket.fn.crossplane.io/database: shop-postgres
  name: shop-postgres-pg
  namespace: shop
spec:
  ingress:
  - from:
    - podSelector: {}
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: cnpg-system
    ports:
    - port: 8000
      protocol: TCP
  podSelector:
    matchLabels:
      cnpg.io/cluster: shop-postgres-pg
  policyTypes:
  - Ingress
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: secret
    objectbucket.fn.crossplane.io/database: shop/shop-postgres
  labels:
    objectbucket.fn.crossplane.io/database: shop-postgres
  name: shop-postgres-postgres
  namespace: shop
stringData:
  DATABASE_CA: CERTIFICATE
  DATABASE_URL: postgresql://app:GENERATED@HOST:5432/app?sslmode=require
  PGDATABASE: app
  PGHOST: HOST
  PGPASSWORD: GENERATED
  PGPORT: "5432"
  PGSSLMODE: require
  PGUSER: app
