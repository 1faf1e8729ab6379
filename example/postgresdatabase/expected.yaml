# PostgresDatabase shop/shop-postgres
# A cluster first checks that the namespace's quota has room, and that the volumes can grow.
# The Secret appears when the database is usable, with its real host and a generated password.
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster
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
  postgresql:
    parameters:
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
