# ObjectBucket team-a/media
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: legacy-team-a-media
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: team-a/media
  labels:
    objectbucket.fn.crossplane.io/bucket: legacy-team-a-media
  name: acme-team-a-media-yahryouv2k7ryw
  namespace: team-a
spec:
  forProvider:
    forceDestroy: false
    region: eu-central-1
    tags:
      cost-center: "4711"
      managed-by: crossplane
      objectbucket: team-a/media
      objectbucket-installation: hxu5b2eqdfpusz
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ProviderConfig
    name: default
---
apiVersion: v1
data:
  BUCKET_ARN: arn:aws:s3:::legacy-team-a-media
  BUCKET_NAME: legacy-team-a-media
  BUCKET_REGION: eu-central-1
  BUCKET_URL: s3://legacy-team-a-media
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: config-map
  name: media-bucket
  namespace: team-a
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: encryption
    crossplane.io/external-name: legacy-team-a-media
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: team-a/media
  name: acme-team-a-media-yahryouv2k7ryw
  namespace: team-a
spec:
  forProvider:
    bucket: legacy-team-a-media
    region: eu-central-1
    rule:
    - applyServerSideEncryptionByDefault:
        sseAlgorithm: AES256
      blockedEncryptionTypes:
      - SSE-C
      bucketKeyEnabled: false
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ProviderConfig
    name: default
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketLifecycleConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: lifecycle
    crossplane.io/external-name: legacy-team-a-media
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: team-a/media
  name: acme-team-a-media-yahryouv2k7ryw
  namespace: team-a
spec:
  forProvider:
    bucket: legacy-team-a-media
    region: eu-central-1
    rule:
    - abortIncompleteMultipartUpload:
      - daysAfterInitiation: 7
      filter:
      - prefix: ""
      id: abort-uploads-ai45isya
      status: Enabled
    - expiration:
      - expiredObjectDeleteMarker: true
      filter:
      - prefix: ""
      id: old-versions-7m2ammcs
      noncurrentVersionExpiration:
      - noncurrentDays: 30
      status: Enabled
    transitionDefaultMinimumObjectSize: all_storage_classes_128K
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ProviderConfig
    name: default
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketOwnershipControls
metadata:
  annotations:
    crossplane.io/composition-resource-name: ownership-controls
    crossplane.io/external-name: legacy-team-a-media
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: team-a/media
  name: acme-team-a-media-yahryouv2k7ryw
  namespace: team-a
spec:
  forProvider:
    bucket: legacy-team-a-media
    region: eu-central-1
    rule:
      objectOwnership: BucketOwnerEnforced
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ProviderConfig
    name: default
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-name: legacy-team-a-media
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: team-a/media
  name: acme-team-a-media-yahryouv2k7ryw
  namespace: team-a
spec:
  forProvider:
    bucket: legacy-team-a-media
    policy: '{"Version":"2012-10-17","Statement":[{"Sid":"DenyPlainHTTPoguxb5bu","Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["arn:aws:s3:::legacy-team-a-media","arn:aws:s3:::legacy-team-a-media/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false","aws:SecureTransport":"false"}}},{"Sid":"DenyOldTLS5ykat73f","Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["arn:aws:s3:::legacy-team-a-media","arn:aws:s3:::legacy-team-a-media/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false"},"NumericLessThan":{"s3:TlsVersion":"1.2"}}}]}'
    region: eu-central-1
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ProviderConfig
    name: default
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  annotations:
    crossplane.io/composition-resource-name: public-access-block
    crossplane.io/external-name: legacy-team-a-media
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: team-a/media
  name: acme-team-a-media-yahryouv2k7ryw
  namespace: team-a
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: legacy-team-a-media
    ignorePublicAcls: true
    region: eu-central-1
    restrictPublicBuckets: true
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ProviderConfig
    name: default
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketVersioning
metadata:
  annotations:
    crossplane.io/composition-resource-name: versioning
    crossplane.io/external-name: legacy-team-a-media
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: team-a/media
  name: acme-team-a-media-yahryouv2k7ryw
  namespace: team-a
spec:
  forProvider:
    bucket: legacy-team-a-media
    region: eu-central-1
    versioningConfiguration:
      status: Enabled
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ProviderConfig
    name: default
