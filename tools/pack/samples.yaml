# The packages are built without a platform's settings. These values stand for them in deploy/,
# where the manual says to replace them. The files of settings there get none of these.
installation: sample
pullSecret: objectbucket-registry
objectbucket:
  settings:
    namePrefix: acme
  backendSettings:
    aws:
      kmsKeys:
        eu-central-1: arn:aws:kms:eu-central-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab
        eu-west-1: arn:aws:kms:eu-west-1:111122223333:key/0987dcba-09fe-87dc-65ba-ab0987654321
      replicationRoleArn: arn:aws:iam::111122223333:role/objectbucket-replication
      replicationTargets: [arn:aws:s3:::acme-vault-*]
      trustedAccounts: ["777788889999"]
      tenants:
        - {namespaces: [ci, ci-*], allow: {forceDestroy: true}}
    minio:
      importable: [legacy-*]
tenantnamespace:
  settings:
    podIdentity:
      roleArn: arn:aws:iam::111122223333:role/objectbucket-pods
      clusterArn: arn:aws:eks:eu-central-1:111122223333:cluster/prod-eu
postgresdatabase:
  backendSettings:
    rds:
      networks:
        eu-central-1: {vpcId: vpc-0123456789abcdef0, subnetIds: [], clientSecurityGroupIds: []}
aws:
  clusterArn: arn:aws:eks:eu-central-1:111122223333:cluster/prod-eu
  teamAccounts:
    "444455556666": [team-a]
minio:
  providerConfig:
    # This is the server in deploy/minio/trial.
    endpoint: http://minio.minio.svc.cluster.local:9000
