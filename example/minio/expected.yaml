# ObjectBucket team-a/reports
---
apiVersion: minio.objectbucket.fn.crossplane.io/v1alpha1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: acme-team-a-reports-fad57exkz6akiv
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: team-a/reports
  labels:
    objectbucket.fn.crossplane.io/bucket: acme-team-a-reports-fad57exkz6akiv
  name: acme-team-a-reports-fad57exkz6akiv
  namespace: team-a
spec:
  forProvider:
    blockAnonymousAccess: true
    forceDestroy: false
    lifecycle:
    - id: old-versions
      oldVersionsAfterDays: 30
    - expireAfterDays: 7
      id: order-fjicwcj7
      prefix: drafts/
    ownerTag: objectbucket
    quotaGi: 100
    tags:
      cost-center: "4711"
      crossplane-name: acme-team-a-reports-fad57exkz6akiv
      managed-by: crossplane
      objectbucket: team-a/reports
      objectbucket-installation: hxu5b2eqdfpusz
    versioning: Enabled
  managementPolicies:
  - Create
  - Observe
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: minio-platform
---
apiVersion: v1
data:
  AWS_ENDPOINT_URL_S3: (from the ProviderConfig)
  AWS_REGION: (from the ProviderConfig)
  BUCKET_ARN: arn:aws:s3:::acme-team-a-reports-fad57exkz6akiv
  BUCKET_NAME: acme-team-a-reports-fad57exkz6akiv
  BUCKET_REGION: eu-central-1
  BUCKET_URL: s3://acme-team-a-reports-fad57exkz6akiv
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: config-map
  name: reports-bucket
  namespace: team-a
---
apiVersion: minio.objectbucket.fn.crossplane.io/v1alpha1
kind: User
metadata:
  annotations:
    crossplane.io/composition-resource-name: user-app
    crossplane.io/external-name: team-a-reports-app-kf7jbn46gqeejm
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: team-a/reports
  labels:
    objectbucket.fn.crossplane.io/bucket: acme-team-a-reports-fad57exkz6akiv
  name: reports-app-ykuycvod23357c
  namespace: team-a
spec:
  forProvider:
    policy: '{"Version":"2012-10-17","Statement":[{"Sid":"ReadWrite0","Effect":"Allow","Action":["s3:GetObject","s3:GetObjectVersion","s3:GetObjectTagging","s3:GetObjectVersionTagging","s3:GetObjectAttributes","s3:GetObjectVersionAttributes","s3:RestoreObject","s3:PutObject","s3:AbortMultipartUpload","s3:ListMultipartUploadParts","s3:PutObjectTagging","s3:DeleteObject","s3:DeleteObjectTagging"],"Resource":["arn:aws:s3:::acme-team-a-reports-fad57exkz6akiv/*"]},{"Effect":"Allow","Action":["s3:ListBucket","s3:ListBucketVersions"],"Resource":["arn:aws:s3:::acme-team-a-reports-fad57exkz6akiv"]},{"Effect":"Allow","Action":["s3:GetBucketLocation"],"Resource":["arn:aws:s3:::acme-team-a-reports-fad57exkz6akiv"]},{"Effect":"Deny","Action":["s3:DeleteObjectVersion"],"Resource":["arn:aws:s3:::*"]},{"Effect":"Deny","Action":["s3:PutObject"],"Resource":["arn:aws:s3:::*"],"Condition":{"Null":{"s3:x-amz-copy-source":["true"]},"StringLike":{"s3:versionid":["?*"]}}},{"Effect":"Deny","Action":["s3:*"],"Resource":["arn:aws:s3:::*"],"Condition":{"StringNotEquals":{"aws:principaltype":["User"]}}},{"Effect":"Deny","Action":["admin:*"]}]}'
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: minio-platform
  writeConnectionSecretToRef:
    name: reports-app-bucket
---
apiVersion: minio.objectbucket.fn.crossplane.io/v1alpha1
kind: User
metadata:
  annotations:
    crossplane.io/composition-resource-name: user-dashboard
    crossplane.io/external-name: team-a-reports-dashboard-bu3e6msxejuf5h
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: team-a/reports
  labels:
    objectbucket.fn.crossplane.io/bucket: acme-team-a-reports-fad57exkz6akiv
  name: reports-dashboard-h64dtu2g4tlpkn
  namespace: team-a
spec:
  forProvider:
    policy: '{"Version":"2012-10-17","Statement":[{"Sid":"Read0","Effect":"Allow","Action":["s3:GetObject","s3:GetObjectVersion","s3:GetObjectTagging","s3:GetObjectVersionTagging","s3:GetObjectAttributes","s3:GetObjectVersionAttributes","s3:RestoreObject"],"Resource":["arn:aws:s3:::acme-team-a-reports-fad57exkz6akiv/published/*"]},{"Effect":"Allow","Action":["s3:ListBucket","s3:ListBucketVersions"],"Resource":["arn:aws:s3:::acme-team-a-reports-fad57exkz6akiv"],"Condition":{"StringLike":{"s3:prefix":["published/*"]}}},{"Effect":"Allow","Action":["s3:GetBucketLocation"],"Resource":["arn:aws:s3:::acme-team-a-reports-fad57exkz6akiv"]},{"Effect":"Deny","Action":["s3:DeleteObjectVersion"],"Resource":["arn:aws:s3:::*"]},{"Effect":"Deny","Action":["s3:PutObject"],"Resource":["arn:aws:s3:::*"],"Condition":{"Null":{"s3:x-amz-copy-source":["true"]},"StringLike":{"s3:versionid":["?*"]}}},{"Effect":"Deny","Action":["s3:*"],"Resource":["arn:aws:s3:::*"],"Condition":{"StringNotEquals":{"aws:principaltype":["User"]}}},{"Effect":"Deny","Action":["admin:*"]}]}'
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: minio-platform
  writeConnectionSecretToRef:
    name: reports-dashboard-bucket
