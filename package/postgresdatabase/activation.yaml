# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: postgresdatabase
spec:
  activate:
    - instances.rds.aws.m.upbound.io
    - parametergroups.rds.aws.m.upbound.io
    - subnetgroups.rds.aws.m.upbound.io
    - securitygroups.ec2.aws.m.upbound.io
    - securitygroupingressrules.ec2.aws.m.upbound.io
