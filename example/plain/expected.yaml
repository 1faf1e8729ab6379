# ObjectBucket ci/scratch
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: acme-ci-scratch-ky7shmulmdzyne
    objectbucket.fn.crossplane.io/installation: hxu5b2eqdfpusz
    objectbucket.fn.crossplane.io/order: ci/scratch
  labels:
    objectbucket.fn.crossplane.io/bucket: acme-ci-scratch-ky7shmulmdzyne
  name: acme-ci-scratch-ky7shmulmdzyne
  namespace: ci
spec:
  forProvider:
    forceDestroy: true
    region: eu-central-1
    tags:
      cost-center: "4711"
      managed-by: crossplane
      objectbucket: ci/scratch
      objectbucket-installation: hxu5b2eqdfpusz
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-platform
---
apiVersion: v1
data:
  BUCKET_ARN: arn:aws:s3:::acme-ci-scratch-ky7shmulmdzyne
  BUCKET_NAME: acme-ci-scratch-ky7shmulmdzyne
  BUCKET_REGION: eu-central-1
  BUCKET_URL: s3://acme-ci-scratch-ky7shmulmdzyne
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: config-map
  name: scratch-bucket
  namespace: ci
