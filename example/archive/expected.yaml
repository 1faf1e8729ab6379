# ObjectBucket legal/contracts
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  labels:
    objectbucket.fn.crossplane.io/bucket: acme-legal-contracts-6vnohvv3escmkt
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    forceDestroy: false
    region: eu-central-1
    tags:
      cost-center: "900100"
      managed-by: crossplane
      objectbucket: legal/contracts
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
  BUCKET_ARN: arn:aws:s3:::acme-legal-contracts-6vnohvv3escmkt
  BUCKET_NAME: acme-legal-contracts-6vnohvv3escmkt
  BUCKET_REGION: eu-central-1
  BUCKET_URL: s3://acme-legal-contracts-6vnohvv3escmkt
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: config-map
  name: contracts-bucket
  namespace: legal
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: encryption
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-6vnohvv3escmkt
    region: eu-central-1
    rule:
    - applyServerSideEncryptionByDefault:
        kmsMasterKeyId: arn:aws:kms:eu-central-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab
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
kind: BucketLifecycleConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: lifecycle
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-6vnohvv3escmkt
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
      id: order-k63a6dvd
      status: Enabled
      transition:
      - days: 90
        storageClass: DEEP_ARCHIVE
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
kind: BucketLogging
metadata:
  annotations:
    crossplane.io/composition-resource-name: logging
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-6vnohvv3escmkt
    region: eu-central-1
    targetBucket: acme-logs-euc1
    targetObjectKeyFormat:
      partitionedPrefix:
        partitionDateSource: EventTime
    targetPrefix: s3-access/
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
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-6vnohvv3escmkt
    eventbridge: true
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
kind: BucketObjectLockConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: object-lock
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-6vnohvv3escmkt
    objectLockEnabled: Enabled
    region: eu-central-1
    rule:
      defaultRetention:
        days: 3650
        mode: COMPLIANCE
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
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-6vnohvv3escmkt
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
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-6vnohvv3escmkt
    policy: '{"Version":"2012-10-17","Statement":[{"Sid":"DenyPlainHTTPoq3u7kul","Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["arn:aws:s3:::acme-legal-contracts-6vnohvv3escmkt","arn:aws:s3:::acme-legal-contracts-6vnohvv3escmkt/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false","aws:SecureTransport":"false"}}},{"Sid":"DenyOldTLSniyzrlbr","Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["arn:aws:s3:::acme-legal-contracts-6vnohvv3escmkt","arn:aws:s3:::acme-legal-contracts-6vnohvv3escmkt/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false"},"NumericLessThan":{"s3:TlsVersion":"1.2"}}}]}'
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
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: acme-legal-contracts-6vnohvv3escmkt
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
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: replica-eu-west-1
    crossplane.io/external-name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  labels:
    objectbucket.fn.crossplane.io/bucket: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
  name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
  namespace: legal
spec:
  forProvider:
    forceDestroy: false
    region: eu-west-1
    tags:
      cost-center: "900100"
      managed-by: crossplane
      objectbucket: legal/contracts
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
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: replica-eu-west-1-encryption
    crossplane.io/external-name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    region: eu-west-1
    rule:
    - applyServerSideEncryptionByDefault:
        kmsMasterKeyId: arn:aws:kms:eu-west-1:111122223333:key/0987dcba-09fe-87dc-65ba-ab0987654321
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
kind: BucketLifecycleConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: replica-eu-west-1-lifecycle
    crossplane.io/external-name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    region: eu-west-1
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
      id: order-k63a6dvd
      status: Enabled
      transition:
      - days: 90
        storageClass: DEEP_ARCHIVE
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
kind: BucketLogging
metadata:
  annotations:
    crossplane.io/composition-resource-name: replica-eu-west-1-logging
    crossplane.io/external-name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    region: eu-west-1
    targetBucket: acme-logs-euw1
    targetObjectKeyFormat:
      partitionedPrefix:
        partitionDateSource: EventTime
    targetPrefix: s3-access/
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
kind: BucketObjectLockConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: replica-eu-west-1-object-lock
    crossplane.io/external-name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    objectLockEnabled: Enabled
    region: eu-west-1
    rule:
      defaultRetention:
        days: 3650
        mode: COMPLIANCE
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
    crossplane.io/composition-resource-name: replica-eu-west-1-ownership-controls
    crossplane.io/external-name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    region: eu-west-1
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
    crossplane.io/composition-resource-name: replica-eu-west-1-policy
    crossplane.io/external-name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    policy: '{"Version":"2012-10-17","Statement":[{"Sid":"DenyPlainHTTPkxdclhql","Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["arn:aws:s3:::acme-legal-contracts-eu-west-1-cqbw2ba2m2argb","arn:aws:s3:::acme-legal-contracts-eu-west-1-cqbw2ba2m2argb/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false","aws:SecureTransport":"false"}}},{"Sid":"DenyOldTLSxyvqj2jw","Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["arn:aws:s3:::acme-legal-contracts-eu-west-1-cqbw2ba2m2argb","arn:aws:s3:::acme-legal-contracts-eu-west-1-cqbw2ba2m2argb/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false"},"NumericLessThan":{"s3:TlsVersion":"1.2"}}}]}'
    region: eu-west-1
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
    crossplane.io/composition-resource-name: replica-eu-west-1-public-access-block
    crossplane.io/external-name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
  namespace: legal
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    ignorePublicAcls: true
    region: eu-west-1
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
kind: BucketVersioning
metadata:
  annotations:
    crossplane.io/composition-resource-name: replica-eu-west-1-versioning
    crossplane.io/external-name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
    region: eu-west-1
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
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketReplicationConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: replication
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-6vnohvv3escmkt
    region: eu-central-1
    role: arn:aws:iam::111122223333:role/objectbucket-replication
    rule:
    - deleteMarkerReplication:
        status: Disabled
      destination:
        bucket: arn:aws:s3:::acme-legal-contracts-eu-west-1-cqbw2ba2m2argb
        encryptionConfiguration:
          replicaKmsKeyId: arn:aws:kms:eu-west-1:111122223333:key/0987dcba-09fe-87dc-65ba-ab0987654321
      filter:
        prefix: ""
      id: replica-tiyozebv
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
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: usage
  name: contracts-deletion-protection
  namespace: legal
spec:
  of:
    apiVersion: platform.example.com/v1alpha1
    kind: ObjectBucket
    resourceRef:
      name: contracts
  reason: The order has deletion protection. To lift it, set spec.deletionProtection
    to false; to keep the bucket, set spec.retainOnDelete to true in the same edit.
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketVersioning
metadata:
  annotations:
    crossplane.io/composition-resource-name: versioning
    crossplane.io/external-name: acme-legal-contracts-6vnohvv3escmkt
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: legal/contracts
  name: acme-legal-contracts-6vnohvv3escmkt
  namespace: legal
spec:
  forProvider:
    bucket: acme-legal-contracts-6vnohvv3escmkt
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
