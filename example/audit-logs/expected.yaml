# ObjectBucket security/audit
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
  labels:
    objectbucket.fn.crossplane.io/bucket: acme-security-audit-vwfvy4m7tow5ql
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    forceDestroy: false
    region: eu-central-1
    tags:
      cost-center: "4711"
      managed-by: crossplane
      objectbucket: security/audit
      objectbucket-installation: hxu5b2eqdfpusz
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: v1
data:
  BUCKET_ARN: arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql
  BUCKET_NAME: acme-security-audit-vwfvy4m7tow5ql
  BUCKET_REGION: eu-central-1
  BUCKET_URL: s3://acme-security-audit-vwfvy4m7tow5ql
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: config-map
  name: audit-bucket
  namespace: security
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: encryption
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
    objectbucket.fn.crossplane.io/ordered-key: arn:aws:kms:eu-central-1:777788889999:key/5e1f7c52-0b3a-4d19-9a44-1c2d3e4f5a6b
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    bucket: acme-security-audit-vwfvy4m7tow5ql
    region: eu-central-1
    rule:
    - applyServerSideEncryptionByDefault:
        kmsMasterKeyId: arn:aws:kms:eu-central-1:777788889999:key/5e1f7c52-0b3a-4d19-9a44-1c2d3e4f5a6b
        sseAlgorithm: aws:kms
      blockedEncryptionTypes:
      - SSE-C
      bucketKeyEnabled: true
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketInventory
metadata:
  annotations:
    crossplane.io/composition-resource-name: inventory
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql:objectbucket
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    bucket: acme-security-audit-vwfvy4m7tow5ql
    destination:
      bucket:
        bucketArn: arn:aws:s3:::acme-inventory-euc1
        format: CSV
    enabled: true
    includedObjectVersions: All
    name: objectbucket
    optionalFields:
    - ETag
    - EncryptionStatus
    - LastModifiedDate
    - ReplicationStatus
    - Size
    - StorageClass
    region: eu-central-1
    schedule:
      frequency: Weekly
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketLifecycleConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: lifecycle
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    bucket: acme-security-audit-vwfvy4m7tow5ql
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
    - filter:
      - prefix: ""
      id: order-iuuh3j3y
      status: Enabled
      transition:
      - days: 7
        storageClass: STANDARD_IA
    transitionDefaultMinimumObjectSize: all_storage_classes_128K
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketMetric
metadata:
  annotations:
    crossplane.io/composition-resource-name: metrics
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql:objectbucket
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    bucket: acme-security-audit-vwfvy4m7tow5ql
    name: objectbucket
    region: eu-central-1
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketNotification
metadata:
  annotations:
    crossplane.io/composition-resource-name: notification
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    bucket: acme-security-audit-vwfvy4m7tow5ql
    eventbridge: true
    lambdaFunction:
    - events:
      - s3:ObjectRemoved:*
      - s3:ObjectRestore:Completed
      id: objectbucket-ofikz4vv
      lambdaFunctionArn: arn:aws:lambda:eu-central-1:777788889999:function:raise-alarm
    region: eu-central-1
    topic:
    - events:
      - s3:ObjectCreated:*
      filterPrefix: trail/
      id: objectbucket-jizhhm3a
      topicArn: arn:aws:sns:eu-central-1:777788889999:new-trail-files
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketOwnershipControls
metadata:
  annotations:
    crossplane.io/composition-resource-name: ownership-controls
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    bucket: acme-security-audit-vwfvy4m7tow5ql
    region: eu-central-1
    rule:
      objectOwnership: BucketOwnerEnforced
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    bucket: acme-security-audit-vwfvy4m7tow5ql
    policy: '{"Version":"2012-10-17","Statement":[{"Sid":"DenyPlainHTTPlmh5nqb5","Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql","arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false","aws:SecureTransport":"false"}}},{"Sid":"DenyOldTLSpzujc7ro","Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql","arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false"},"NumericLessThan":{"s3:TlsVersion":"1.2"}}},{"Sid":"PolicyNoDeletesp4wycvyylythx7hj","Effect":"Deny","Principal":"*","Action":["s3:DeleteObject","s3:DeleteObjectVersion"],"Resource":"arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql/*"},{"Sid":"AllowCloudTrailbflmiuid","Effect":"Allow","Principal":{"Service":"cloudtrail.amazonaws.com"},"Action":"s3:GetBucketAcl","Resource":"arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql","Condition":{"StringEquals":{"aws:SourceArn":"arn:aws:cloudtrail:eu-central-1:777788889999:trail/management"}}},{"Sid":"AllowCloudTrailhcsmctct","Effect":"Allow","Principal":{"Service":"cloudtrail.amazonaws.com"},"Action":"s3:PutObject","Resource":"arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql/trail/AWSLogs/777788889999/*","Condition":{"StringEquals":{"aws:SourceArn":"arn:aws:cloudtrail:eu-central-1:777788889999:trail/management","s3:x-amz-acl":"bucket-owner-full-control"}}},{"Sid":"AllowVendedLogsxoh6ix2o","Effect":"Allow","Principal":{"Service":"delivery.logs.amazonaws.com"},"Action":"s3:PutObject","Resource":["arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql/flows/AWSLogs/777788889999/*","arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql/flows/AWSLogs/aws-account-id=777788889999/*"],"Condition":{"ArnLike":{"aws:SourceArn":"arn:aws:logs:eu-central-1:777788889999:*"},"StringEquals":{"aws:SourceAccount":"777788889999","s3:x-amz-acl":"bucket-owner-full-control"}}},{"Sid":"AllowVendedLogsz5wbn444","Effect":"Allow","Principal":{"Service":"delivery.logs.amazonaws.com"},"Action":["s3:GetBucketAcl","s3:ListBucket"],"Resource":"arn:aws:s3:::acme-security-audit-vwfvy4m7tow5ql","Condition":{"ArnLike":{"aws:SourceArn":"arn:aws:logs:eu-central-1:777788889999:*"},"StringEquals":{"aws:SourceAccount":"777788889999"}}}]}'
    region: eu-central-1
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  annotations:
    crossplane.io/composition-resource-name: public-access-block
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: acme-security-audit-vwfvy4m7tow5ql
    ignorePublicAcls: true
    region: eu-central-1
    restrictPublicBuckets: true
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketReplicationConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: replication
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
    objectbucket.fn.crossplane.io/ordered-key: arn:aws:kms:eu-west-1:777788889999:key/9c8b7a65-4321-4fed-8cba-0a1b2c3d4e5f
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    bucket: acme-security-audit-vwfvy4m7tow5ql
    region: eu-central-1
    role: arn:aws:iam::111122223333:role/objectbucket-replication
    rule:
    - deleteMarkerReplication:
        status: Disabled
      destination:
        accessControlTranslation:
          owner: Destination
        account: "777788889999"
        bucket: arn:aws:s3:::acme-vault-audit
        encryptionConfiguration:
          replicaKmsKeyId: arn:aws:kms:eu-west-1:777788889999:key/9c8b7a65-4321-4fed-8cba-0a1b2c3d4e5f
      filter:
        prefix: ""
      id: replica-4q6xfmq6
      priority: 1
      sourceSelectionCriteria:
        sseKmsEncryptedObjects:
          status: Enabled
      status: Enabled
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketVersioning
metadata:
  annotations:
    crossplane.io/composition-resource-name: versioning
    crossplane.io/external-name: acme-security-audit-vwfvy4m7tow5ql
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: security/audit
  name: acme-security-audit-vwfvy4m7tow5ql
  namespace: security
spec:
  forProvider:
    bucket: acme-security-audit-vwfvy4m7tow5ql
    region: eu-central-1
    versioningConfiguration:
      status: Enabled
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
