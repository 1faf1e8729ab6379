# ObjectBucket team-a/reports
# The settings name no installation, so the hash in the names will differ in a cluster.
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: team-a-reports-roixwnianbcusn
    objectbucket.fn.crossplane.io/installation: nfq7ucnypzpodn
    objectbucket.fn.crossplane.io/order: team-a/reports
  labels:
    objectbucket.fn.crossplane.io/bucket: team-a-reports-roixwnianbcusn
  name: team-a-reports-roixwnianbcusn
  namespace: team-a
spec:
  forProvider:
    forceDestroy: false
    region: eu-central-1
    tags:
      cost-center: "4711"
      managed-by: crossplane
      objectbucket: team-a/reports
      objectbucket-installation: nfq7ucnypzpodn
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: v1
data:
  BUCKET_ARN: arn:aws:s3:::team-a-reports-roixwnianbcusn
  BUCKET_NAME: team-a-reports-roixwnianbcusn
  BUCKET_REGION: eu-central-1
  BUCKET_URL: s3://team-a-reports-roixwnianbcusn
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: config-map
  name: reports-bucket
  namespace: team-a
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: encryption
    crossplane.io/external-name: team-a-reports-roixwnianbcusn
    objectbucket.fn.crossplane.io/installation: nfq7ucnypzpodn
    objectbucket.fn.crossplane.io/order: team-a/reports
  name: team-a-reports-roixwnianbcusn
  namespace: team-a
spec:
  forProvider:
    bucket: team-a-reports-roixwnianbcusn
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
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketLifecycleConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: lifecycle
    crossplane.io/external-name: team-a-reports-roixwnianbcusn
    objectbucket.fn.crossplane.io/installation: nfq7ucnypzpodn
    objectbucket.fn.crossplane.io/order: team-a/reports
  name: team-a-reports-roixwnianbcusn
  namespace: team-a
spec:
  forProvider:
    bucket: team-a-reports-roixwnianbcusn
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
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketOwnershipControls
metadata:
  annotations:
    crossplane.io/composition-resource-name: ownership-controls
    crossplane.io/external-name: team-a-reports-roixwnianbcusn
    objectbucket.fn.crossplane.io/installation: nfq7ucnypzpodn
    objectbucket.fn.crossplane.io/order: team-a/reports
  name: team-a-reports-roixwnianbcusn
  namespace: team-a
spec:
  forProvider:
    bucket: team-a-reports-roixwnianbcusn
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
    crossplane.io/external-name: team-a-reports-roixwnianbcusn
    objectbucket.fn.crossplane.io/installation: nfq7ucnypzpodn
    objectbucket.fn.crossplane.io/order: team-a/reports
  name: team-a-reports-roixwnianbcusn
  namespace: team-a
spec:
  forProvider:
    bucket: team-a-reports-roixwnianbcusn
    policy: '{"Version":"2012-10-17","Statement":[{"Sid":"DenyPlainHTTPhed6c2se","Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["arn:aws:s3:::team-a-reports-roixwnianbcusn","arn:aws:s3:::team-a-reports-roixwnianbcusn/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false","aws:SecureTransport":"false"}}},{"Sid":"DenyOldTLShdwitp7i","Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["arn:aws:s3:::team-a-reports-roixwnianbcusn","arn:aws:s3:::team-a-reports-roixwnianbcusn/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false"},"NumericLessThan":{"s3:TlsVersion":"1.2"}}}]}'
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
    crossplane.io/external-name: team-a-reports-roixwnianbcusn
    objectbucket.fn.crossplane.io/installation: nfq7ucnypzpodn
    objectbucket.fn.crossplane.io/order: team-a/reports
  name: team-a-reports-roixwnianbcusn
  namespace: team-a
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: team-a-reports-roixwnianbcusn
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
kind: BucketVersioning
metadata:
  annotations:
    crossplane.io/composition-resource-name: versioning
    crossplane.io/external-name: team-a-reports-roixwnianbcusn
    objectbucket.fn.crossplane.io/installation: nfq7ucnypzpodn
    objectbucket.fn.crossplane.io/order: team-a/reports
  name: team-a-reports-roixwnianbcusn
  namespace: team-a
spec:
  forProvider:
    bucket: team-a-reports-roixwnianbcusn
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
