# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: objectbucket
spec:
  activate:
    - buckets.s3.aws.m.upbound.io
    - bucketcorsconfigurations.s3.aws.m.upbound.io
    - bucketinventories.s3.aws.m.upbound.io
    - bucketlifecycleconfigurations.s3.aws.m.upbound.io
    - bucketloggings.s3.aws.m.upbound.io
    - bucketmetrics.s3.aws.m.upbound.io
    - bucketnotifications.s3.aws.m.upbound.io
    - bucketobjectlockconfigurations.s3.aws.m.upbound.io
    - bucketownershipcontrols.s3.aws.m.upbound.io
    - bucketpolicies.s3.aws.m.upbound.io
    - bucketpublicaccessblocks.s3.aws.m.upbound.io
    - bucketreplicationconfigurations.s3.aws.m.upbound.io
    - bucketserversideencryptionconfigurations.s3.aws.m.upbound.io
    - bucketversionings.s3.aws.m.upbound.io
