# The Bucket comes first: the smaller benchmark uses it alone.
apiVersion: pt.fn.crossplane.io/v1beta1
kind: Resources
resources:
  - name: bucket
    base:
      apiVersion: s3.aws.m.upbound.io/v1beta1
      kind: Bucket
      spec:
        providerConfigRef: &credentials {kind: ClusterProviderConfig, name: aws-platform}
        forProvider:
          tags: {managed-by: crossplane}
    patches:
      - &region {type: FromCompositeFieldPath, fromFieldPath: spec.region, toFieldPath: spec.forProvider.region}
      - {type: FromCompositeFieldPath, fromFieldPath: spec.costCenter, toFieldPath: spec.forProvider.tags.cost-center}
      - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.arn, toFieldPath: status.arn}
      - type: FromCompositeFieldPath
        fromFieldPath: spec.retainOnDelete
        toFieldPath: spec.managementPolicies
        transforms:
          - {type: convert, convert: {toType: string}}
          - {type: map, map: {"false": ["*"], "true": &retained [Create, Observe, Update, LateInitialize]}}
  - name: public-access-block
    base:
      apiVersion: s3.aws.m.upbound.io/v1beta1
      kind: BucketPublicAccessBlock
      spec:
        managementPolicies: *retained
        providerConfigRef: *credentials
        forProvider:
          blockPublicAcls: true
          blockPublicPolicy: true
          ignorePublicAcls: true
          restrictPublicBuckets: true
    patches:
      - *region
      - &name {type: FromCompositeFieldPath, fromFieldPath: status.bucketName, toFieldPath: spec.forProvider.bucket}
  - name: ownership-controls
    base:
      apiVersion: s3.aws.m.upbound.io/v1beta1
      kind: BucketOwnershipControls
      spec:
        managementPolicies: *retained
        providerConfigRef: *credentials
        forProvider:
          rule: {objectOwnership: BucketOwnerEnforced}
    patches:
      - *region
      - *name
  - name: encryption
    base:
      apiVersion: s3.aws.m.upbound.io/v1beta1
      kind: BucketServerSideEncryptionConfiguration
      spec:
        managementPolicies: *retained
        providerConfigRef: *credentials
        forProvider:
          rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}, blockedEncryptionTypes: [SSE-C], bucketKeyEnabled: false}]
    patches:
      - *region
      - *name
  - name: versioning
    base:
      apiVersion: s3.aws.m.upbound.io/v1beta1
      kind: BucketVersioning
      spec:
        managementPolicies: *retained
        providerConfigRef: *credentials
        forProvider:
          versioningConfiguration: {status: Enabled}
    patches:
      - *region
      - *name
  - name: lifecycle
    base:
      apiVersion: s3.aws.m.upbound.io/v1beta1
      kind: BucketLifecycleConfiguration
      spec:
        managementPolicies: *retained
        providerConfigRef: *credentials
        forProvider:
          rule:
            - {id: abort, status: Enabled, filter: [{prefix: ""}], abortIncompleteMultipartUpload: [{daysAfterInitiation: 7}]}
            - {id: old, status: Enabled, filter: [{prefix: ""}], noncurrentVersionExpiration: [{noncurrentDays: 30}], expiration: [{expiredObjectDeleteMarker: true}]}
    patches:
      - *region
      - *name
  - name: policy
    base:
      apiVersion: s3.aws.m.upbound.io/v1beta1
      kind: BucketPolicy
      spec:
        managementPolicies: *retained
        providerConfigRef: *credentials
    patches:
      - *region
      - *name
      - type: FromCompositeFieldPath
        fromFieldPath: status.arn
        toFieldPath: spec.forProvider.policy
        transforms:
          - type: string
            string:
              type: Format
              fmt: '{"Version":"2012-10-17","Statement":[{"Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["%[1]s","%[1]s/*"],"Condition":{"Bool":{"aws:SecureTransport":"false","aws:PrincipalIsAWSService":"false"}}},{"Effect":"Deny","Principal":"*","Action":"s3:*","Resource":["%[1]s","%[1]s/*"],"Condition":{"Bool":{"aws:PrincipalIsAWSService":"false"},"NumericLessThan":{"s3:TlsVersion":"1.2"}}}]}'
