# Good and bad orders, for check and for the API server. "Cases" in docs/testing.md has the format.
base:
  apiVersion: platform.example.com/v1alpha1
  kind: ObjectBucket
  metadata: {namespace: team-a, name: reports}
  spec: {costCenter: "4711"}
settings:
  - apiVersion: apiextensions.crossplane.io/v1beta1
    kind: EnvironmentConfig
    metadata: {name: objectbucket}
    data:
      installation: cases
      podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/c"}
      replicationRoleArn: arn:aws:iam::111122223333:role/replication
      trustedAccounts: ["111122223333", "444455556666"]
      trustedOrganizations: [o-a1b2c3d4e5]
      allow: {forceDestroy: true, complianceLock: true, otherNamespaces: true}
      importable: ["*"]
      allowedKmsKeys: ["arn:aws:kms:*:111122223333:key/*"]
      replicationTargets: ["arn:aws:s3:::theirs"]
      inventoryBuckets: {eu-central-1: inventories}
      policies:
        a: &deny [{Effect: Deny, Principal: "*", Action: "s3:PutObjectAcl", Resource: "$(bucketArn)/*"}]
        b-2: *deny
cases:
  - {spec: {}}
  - {spec: {costCenter: "000000", region: eu-west-1, retainOnDelete: true}}
  - {spec: {costCenter: null}, fault: "spec.costCenter: is missing"}
  - {spec: {costCenter: 4711}, fault: "spec.costCenter: 4711 is a number, not a string: quote it"}
  - {spec: {costCenter: "471"}, fault: 'spec.costCenter: "471"'}
  - {spec: {costCenter: "1234567"}, fault: spec.costCenter}
  - {spec: {costCenter: "4711\n"}, fault: spec.costCenter}
  - {spec: {region: Frankfurt}, fault: 'spec.region: "Frankfurt"'}
  - {spec: {region: ""}, fault: spec.region}
  - {spec: {retainOnDelete: "true"}, fault: spec.retainOnDelete}

  - {spec: {tags: {Größe: "5 m/s", "a:b+c=d@e_f.g": "", 部署: 経理}}}
  - {spec: {tags: {Cost-Center: x}}, fault: 'spec.tags["Cost-Center"]'}
  - {spec: {tags: {"AWS:x": x}}, fault: spec.tags}
  - {spec: {tags: {crossplane-name: x}}, fault: spec.tags}
  - {spec: {tags: {objectbucket-installation: x}}, fault: spec.tags}
  - {spec: {tags: {"a,b": x}}, fault: spec.tags}
  - {spec: {tags: {"": x}}, fault: spec.tags}
  - {spec: {tags: {a: "x&y"}}, fault: 'spec.tags["a"]: "x&y"'}
  - {spec: {tags: {a: 1}}, fault: 'spec.tags["a"]: 1 is a number'}

  - {spec: {forceDestroy: true}}
  - {spec: {forceDestroy: true, retainOnDelete: true}, fault: spec.forceDestroy}
  - {spec: {forceDestroy: true, deletionProtection: true}, fault: spec.forceDestroy}
  - {spec: {forceDestroy: true, objectLock: {mode: Governance, days: 1}}, fault: spec.forceDestroy}

  - {spec: {versioning: {keepOldVersionsDays: 1}, objectLock: {mode: Compliance, days: 36500}, replication: {region: eu-west-1}}}
  - {spec: {versioning: {keepOldVersionsDays: 0}}, fault: spec.versioning.keepOldVersionsDays}
  - {spec: {versioning: {keepOldVersionsDays: 1.5}}, fault: spec.versioning.keepOldVersionsDays}
  - {spec: {versioning: true}, fault: spec.versioning}
  - {spec: {versioning: {enabled: false}, objectLock: {mode: Governance, days: 1}}, fault: spec.versioning.enabled}
  - {spec: {versioning: {enabled: false}, replication: {region: eu-west-1}}, fault: spec.versioning.enabled}
  - {spec: {objectLock: {mode: Governance, days: 36501}}, fault: spec.objectLock.days}
  - {spec: {objectLock: {mode: Governance}}, fault: spec.objectLock.days}
  - {spec: {objectLock: {mode: GOVERNANCE, days: 1}}, fault: spec.objectLock.mode}
  - {spec: {replication: {region: eu-central-1}}, fault: spec.replication.region}
  - {spec: {replication: {}}, fault: spec.replication.region}

  - spec:
      lifecycle:
        - transitions:
            - {afterDays: 241, storageClass: DEEP_ARCHIVE}
            - {afterDays: 30, storageClass: STANDARD_IA}
            - {afterDays: 60, storageClass: INTELLIGENT_TIERING}
            - {afterDays: 61, storageClass: GLACIER_IR}
            - {afterDays: 151, storageClass: GLACIER}
          expireAfterDays: 242
        - {prefix: tmp/, expireAfterDays: 1}
        - {prefix: cold/, transitions: [{afterDays: 0, storageClass: GLACIER}]}
  - {spec: {lifecycle: [{prefix: a/, expireAfterDays: 9}, {prefix: a/b/, expireAfterDays: 9}, {prefix: b/, expireAfterDays: 99}]}}
  - {spec: {lifecycle: [{prefix: a/}]}, fault: "spec.lifecycle[0]: does nothing"}
  - {spec: {lifecycle: [{transitions: []}]}, fault: "spec.lifecycle[0]: does nothing"}
  - {spec: {lifecycle: [{expireAfterDays: 0}]}, fault: "spec.lifecycle[0].expireAfterDays"}
  - {spec: {lifecycle: [{expireAfterDays: 5}, {prefix: "", expireAfterDays: 5}]}, fault: "spec.lifecycle[1].prefix"}
  - {spec: {lifecycle: [{prefix: "logs/*", expireAfterDays: 5}]}, fault: "spec.lifecycle[0].prefix"}
  - {spec: {lifecycle: [{prefix: /logs, expireAfterDays: 5}]}, fault: "spec.lifecycle[0].prefix"}
  - {spec: {lifecycle: [{expireAfterDays: 30}, {prefix: keep/, expireAfterDays: 31}]}, fault: "spec.lifecycle[0].expireAfterDays: 30 would delete"}
  - {spec: {lifecycle: [{prefix: a, expireAfterDays: 30}, {prefix: ab, transitions: [{afterDays: 30, storageClass: GLACIER}]}]}, fault: "spec.lifecycle[0].expireAfterDays"}
  - {spec: {lifecycle: [{expireAfterDays: 30, transitions: [{afterDays: 30, storageClass: GLACIER}]}]}, fault: "spec.lifecycle[0].expireAfterDays"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 0, storageClass: STANDARD_IA}, {afterDays: 30, storageClass: ONEZONE_IA}]}]}}
  - {spec: {lifecycle: [{transitions: [{afterDays: -1, storageClass: ONEZONE_IA}]}]}, fault: "spec.lifecycle[0].transitions[0].afterDays"}
  - {spec: {lifecycle: [{transitions: [{storageClass: GLACIER}]}]}, fault: "spec.lifecycle[0].transitions[0].afterDays: is missing"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 30, storageClass: Glacier}]}]}, fault: "spec.lifecycle[0].transitions[0].storageClass"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 30, storageClass: STANDARD_IA}, {afterDays: 59, storageClass: GLACIER}]}]}, fault: "spec.lifecycle[0].transitions[1].afterDays"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 1, storageClass: GLACIER}, {afterDays: 90, storageClass: DEEP_ARCHIVE}]}]}, fault: "spec.lifecycle[0].transitions[1].afterDays"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 1, storageClass: GLACIER}, {afterDays: 200, storageClass: STANDARD_IA}]}]}, fault: "spec.lifecycle[0].transitions[1].storageClass"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 30, storageClass: ONEZONE_IA}, {afterDays: 90, storageClass: GLACIER_IR}]}]}, fault: "spec.lifecycle[0].transitions[1].storageClass"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 1, storageClass: GLACIER}, {afterDays: 200, storageClass: GLACIER}]}]}, fault: "spec.lifecycle[0].transitions[1].storageClass"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 1, storageClass: INTELLIGENT_TIERING}, {afterDays: 1, storageClass: GLACIER}]}]}, fault: "spec.lifecycle[0].transitions[1].afterDays"}

  - {spec: {access: [{serviceAccount: app, level: Read}, {serviceAccount: app, level: Write, prefix: "${in}?/"}, {roleArn: "arn:aws:iam::111122223333:role/a/b", level: ReadWrite}]}}
  - {spec: {access: [{level: Read}]}, fault: "spec.access[0]: set exactly one"}
  - {spec: {access: [{serviceAccount: a, roleArn: "arn:aws:iam::111122223333:role/a", level: Read}]}, fault: "spec.access[0]: set exactly one"}
  - {spec: {access: [{serviceAccount: other/app, level: Read}]}, fault: "spec.access[0].serviceAccount"}
  - {spec: {access: [{serviceAccount: "*", level: Read}]}, fault: "spec.access[0].serviceAccount"}
  - {spec: {access: [{roleArn: "arn:aws:iam::111122223333:root", level: Read}]}, fault: "spec.access[0].roleArn"}
  - {spec: {access: [{roleArn: "arn:aws:iam::111122223333:role/*", level: Read}]}, fault: "spec.access[0].roleArn"}
  - {spec: {access: [{serviceAccount: a, level: Admin}]}, fault: "spec.access[0].level"}
  - {spec: {access: [{serviceAccount: a}]}, fault: "spec.access[0].level"}
  - {spec: {access: [{serviceAccount: a, level: Read, prefix: "*"}]}, fault: "spec.access[0].prefix"}
  - {spec: {access: [{serviceAccount: a, level: Read}, {serviceAccount: a, level: Write}]}, fault: "spec.access[1]: has the same"}

  - {spec: {cors: [{origins: ["*"], methods: [GET]}, {origins: ["http://localhost:3000", "https://*.a.io"], methods: [PUT], headers: ["x-amz-*"], exposeHeaders: [ETag], maxAgeSeconds: 0}]}}
  - {spec: {cors: [{methods: [GET]}]}, fault: "spec.cors[0].origins: is missing"}
  - {spec: {cors: [{origins: ["*"], methods: []}]}, fault: "spec.cors[0].methods: is missing"}
  - {spec: {cors: [{origins: ["https://*.*.a.io"], methods: [GET]}]}, fault: "spec.cors[0].origins[0]"}
  - {spec: {cors: [{origins: ["https://a.io/"], methods: [GET]}]}, fault: "spec.cors[0].origins[0]"}
  - {spec: {cors: [{origins: [a.io], methods: [GET]}]}, fault: "spec.cors[0].origins[0]"}
  - {spec: {cors: [{origins: ["*", "*"], methods: [GET]}]}, fault: "spec.cors[0].origins[1]"}
  - {spec: {cors: [{origins: ["*"], methods: [OPTIONS]}]}, fault: "spec.cors[0].methods[0]"}
  - {spec: {cors: [{origins: ["*"], methods: [GET], headers: ["a, b"]}]}, fault: "spec.cors[0].headers[0]"}
  - {spec: {cors: [{origins: ["*"], methods: [GET], exposeHeaders: ["*"]}]}, fault: "spec.cors[0].exposeHeaders[0]"}
  - {spec: {cors: [{origins: ["*"], methods: [GET], maxAgeSeconds: -1}]}, fault: "spec.cors[0].maxAgeSeconds"}
  - {spec: {cors: [{origins: ["*"], methods: [GET]}, {origins: ["*"], methods: [GET], maxAgeSeconds: 9}]}, fault: "spec.cors[1]: repeats", beyondSchema: true}

  - {spec: {existingBucket: old.media-1, takeOver: true}}
  - {spec: {existingBucket: ""}, fault: spec.existingBucket}
  - {spec: {existingBucket: "s3://old"}, fault: spec.existingBucket}
  - {spec: {existingBucket: 10.0.0.1}, fault: spec.existingBucket}
  - {spec: {existingBucket: a..b}, fault: spec.existingBucket}
  - {spec: {existingBucket: ap-s3alias}, fault: spec.existingBucket}

  - {spec: {access: [{serviceAccount: a, level: Read}, {serviceAccount: a, namespace: other, level: Read}, {userArn: "arn:aws:iam::111122223333:user/a", level: Write}, {userArn: "arn:aws:iam::111122223333:user/x/b", level: Write}, {account: "111122223333", level: Read}, {account: "444455556666", level: Read}]}}
  - {spec: {access: [{organizationPath: o-a1b2c3d4e5, level: Read}, {organizationPath: o-a1b2c3d4e5/r-ab12/, level: Read}, {organizationPath: o-a1b2c3d4e5/r-ab12/ou-ab12-11111111/ou-ab12-22222222/, level: Write}]}}
  - {spec: {access: [{serviceAccount: a, level: Read}, {serviceAccount: a, namespace: team-a, level: Write}]}, fault: "spec.access[1]: has the same", beyondSchema: true}
  - {spec: {access: [{userArn: "arn:aws:iam::111122223333:user/a", level: Read}, {userArn: "arn:aws:iam::111122223333:user/a", level: Write}]}, fault: "spec.access[1]: has the same"}
  - {spec: {access: [{serviceAccount: a, namespace: "*", level: Read}]}, fault: "spec.access[0].namespace"}
  - {spec: {access: [{account: "111122223333", namespace: a, level: Read}]}, fault: "spec.access[0].namespace"}
  - {spec: {access: [{account: "111122223333", userArn: "arn:aws:iam::111122223333:user/a", level: Read}]}, fault: "spec.access[0]: set exactly one"}
  - {spec: {access: [{userArn: "arn:aws:iam::111122223333:user/*", level: Read}]}, fault: "spec.access[0].userArn"}
  - {spec: {access: [{userArn: "arn:aws:iam::111122223333:role/a", level: Read}]}, fault: "spec.access[0].userArn"}
  - {spec: {access: [{account: "*", level: Read}]}, fault: "spec.access[0].account"}
  - {spec: {access: [{account: 111122223333, level: Read}]}, fault: "spec.access[0].account: 111122223333 is a number"}
  - {spec: {access: [{organizationPath: "o-a1b2c3d4e5/*", level: Read}]}, fault: "spec.access[0].organizationPath"}
  - {spec: {access: [{organizationPath: o-a1b2c3d4e5/r-ab12/ou-ab12-11111111, level: Read}]}, fault: "spec.access[0].organizationPath"}
  - {spec: {access: [{roleArn: "arn:aws-cn:iam::111122223333:role/a", level: Read}]}, fault: "spec.access[0].roleArn"}
  - {spec: {access: [{userArn: "arn:aws-us-gov:iam::111122223333:user/a", level: Read}]}, fault: "spec.access[0].userArn"}

  - {spec: {access: [{service: CloudFront, sourceArn: "arn:aws:cloudfront::111122223333:distribution/E1", level: Read, prefix: site}, {service: LoadBalancerLogs, sourceArn: "arn:aws:elasticloadbalancing:eu-central-1:111122223333:loadbalancer/*", level: Write, prefix: alb/}, {service: S3AccessLogs, sourceArn: "arn:aws:s3:::acme-*", sourceAccount: "111122223333", level: Write, prefix: s3-}, {service: CloudTrail, sourceArn: "arn:aws:cloudtrail:us-east-1:111122223333:trail/all", level: Write}, {service: VendedLogs, sourceArn: "arn:aws:logs:eu-west-1:111122223333:*", level: Write, sourceAccount: "111122223333"}]}}
  - {spec: {access: [{service: Athena, sourceArn: "arn:aws:s3:::a", level: Read}]}, fault: "spec.access[0].service"}
  - {spec: {access: [{service: CloudFront, level: Read}]}, fault: "spec.access[0].sourceArn: is missing"}
  - {spec: {access: [{serviceAccount: a, sourceArn: "arn:aws:s3:::a", level: Read}]}, fault: "spec.access[0].sourceArn"}
  - {spec: {access: [{serviceAccount: a, sourceAccount: "111122223333", level: Read}]}, fault: "spec.access[0].sourceAccount"}
  - {spec: {access: [{service: CloudFront, sourceArn: "arn:aws:cloudfront::111122223333:distribution/E1", level: ReadWrite}]}, fault: "spec.access[0].level"}
  - {spec: {access: [{service: CloudTrail, sourceArn: "arn:aws:cloudtrail:us-east-1:111122223333:trail/all", level: Read}]}, fault: "spec.access[0].level"}
  - {spec: {access: [{service: VendedLogs, sourceArn: "arn:aws:cloudtrail:us-east-1:111122223333:trail/all", level: Write}]}, fault: "spec.access[0].sourceArn"}
  - {spec: {access: [{service: CloudFront, sourceArn: "arn:aws:cloudfront::*", level: Read}]}, fault: "spec.access[0].sourceArn"}
  - {spec: {access: [{service: CloudTrail, sourceArn: "arn:aws:cloudtrail:us-east-1:111122223333:trail/*-a", level: Write}]}, fault: "spec.access[0].sourceArn"}
  - {spec: {access: [{service: LoadBalancerLogs, sourceArn: "arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/*", level: Write}]}, fault: "spec.access[0].sourceArn"}
  - {spec: {access: [{service: CloudTrail, sourceArn: "arn:aws-cn:cloudtrail:us-east-1:111122223333:trail/all", level: Write}]}, fault: "spec.access[0].sourceArn"}
  - {spec: {access: [{service: S3AccessLogs, sourceArn: "arn:aws:s3:::acme-*", level: Write}]}, fault: "spec.access[0].sourceAccount: is missing"}
  - {spec: {access: [{service: CloudTrail, sourceArn: "arn:aws:cloudtrail:us-east-1:111122223333:trail/all", level: Write, sourceAccount: "444455556666"}]}, fault: "spec.access[0].sourceAccount"}
  - {spec: {access: [{service: CloudTrail, sourceArn: "arn:aws:cloudtrail:us-east-1:111122223333:trail/all", level: Write, prefix: trail}]}, fault: "spec.access[0].prefix"}
  - {spec: {access: [{service: VendedLogs, sourceArn: "arn:aws:logs:eu-west-1:111122223333:*", level: Write, prefix: AWSLogs/}]}, fault: "spec.access[0].prefix"}
  - {spec: {access: [{service: S3AccessLogs, sourceArn: "arn:aws:s3:::acme-*", sourceAccount: "111122223333", level: Write}], objectLock: {mode: Governance, days: 1}}, fault: "spec.access[0].service"}

  - {spec: {encryption: {kmsKeyArn: "arn:aws:kms:eu-central-1:111122223333:key/a-1"}, access: [{service: CloudTrail, sourceArn: "arn:aws:cloudtrail:us-east-1:111122223333:trail/all", level: Write}]}}
  - {spec: {encryption: {kmsKeyArn: "arn:aws:kms:eu-central-1:111122223333:key/a-1"}, access: [{service: LoadBalancerLogs, sourceArn: "arn:aws:elasticloadbalancing:eu-central-1:111122223333:loadbalancer/*", level: Write}]}, fault: "spec.encryption.kmsKeyArn: cannot be used"}
  - {spec: {encryption: {kmsKeyArn: "arn:aws:kms:eu-west-1:111122223333:key/a-1"}}, fault: "spec.encryption.kmsKeyArn"}
  - {spec: {encryption: {kmsKeyArn: "arn:aws-cn:kms:eu-central-1:111122223333:key/a-1"}}, fault: "spec.encryption.kmsKeyArn"}
  - {spec: {encryption: {kmsKeyArn: "arn:aws:kms:eu-central-1:111122223333:alias/a"}}, fault: "spec.encryption.kmsKeyArn"}
  - {spec: {encryption: {}}, fault: "spec.encryption.kmsKeyArn"}

  - {spec: {network: {vpcEndpoints: [vpce-0a1b2c3d, vpce-0a1b2c3d4e5f67890], cidrs: [203.0.113.7/32, 9.0.0.0/8, 172.32.0.0/16, "2001:db8::/32"]}}}
  - {spec: {network: {}}, fault: "spec.network: would let nobody in"}
  - {spec: {network: {cidrs: []}}, fault: "spec.network: would let nobody in"}
  - {spec: {network: {vpcEndpoints: [vpc-0a1b2c3d]}}, fault: "spec.network.vpcEndpoints[0]"}
  - {spec: {network: {cidrs: ["203.0.113.7"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: ["0.0.0.0/0"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: ["203.0.113.256/32"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: ["::/0"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: ["10.1.0.0/16"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: ["172.31.0.0/16"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: ["192.168.0.0/24"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: ["100.64.0.0/10"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: ["127.0.0.1/32"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: ["169.254.0.0/16"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: ["fd00::/16"]}}, fault: "spec.network.cidrs[0]"}
  - {spec: {network: {cidrs: [203.0.113.0/24, 203.0.113.0/24]}}, fault: "spec.network.cidrs[1]"}
  - {spec: {network: {vpcEndpoints: [vpce-0a1b2c3d]}, forceDestroy: true}, fault: "spec.forceDestroy"}

  - {spec: {policies: [a, b-2]}}
  - {spec: {policies: [a, a]}, fault: "spec.policies[1]"}
  - {spec: {policies: ["Effect: Allow"]}, fault: "spec.policies[0]"}

  - {spec: {events: true, notifications: [{targetArn: "arn:aws:sqs:eu-central-1:111122223333:q", events: [Created], prefix: a/}, {targetArn: "arn:aws:sqs:eu-central-1:111122223333:q", events: [Created], prefix: b/, suffix: .jpg}, {targetArn: "arn:aws:sns:eu-central-1:111122223333:t", events: [Created], prefix: b/c, suffix: .png}, {targetArn: "arn:aws:lambda:eu-central-1:111122223333:function:f:live", events: [Removed, Restored]}]}}
  - {spec: {notifications: [{targetArn: "arn:aws:sqs:eu-central-1:111122223333:q", events: [Created]}, {targetArn: "arn:aws:sqs:eu-central-1:111122223333:q", events: [Removed, Created], prefix: a/}]}, fault: "spec.notifications[1]: matches"}
  - {spec: {notifications: [{targetArn: "arn:aws:sqs:eu-central-1:111122223333:q", events: [Created], prefix: a/b, suffix: g}, {targetArn: "arn:aws:sqs:eu-central-1:111122223333:q", events: [Created], prefix: a/, suffix: .jpg}]}, fault: "spec.notifications[1]: matches"}
  - {spec: {notifications: [{targetArn: "arn:aws:sqs:eu-central-1:111122223333:q"}]}, fault: "spec.notifications[0].events: is missing"}
  - {spec: {notifications: [{targetArn: "arn:aws:sqs:eu-central-1:111122223333:q", events: [Put]}]}, fault: "spec.notifications[0].events[0]"}
  - {spec: {notifications: [{targetArn: "arn:aws:sqs:eu-central-1:111122223333:q", events: [Created], suffix: "*.jpg"}]}, fault: "spec.notifications[0].suffix"}
  - {spec: {notifications: [{targetArn: "arn:aws:sqs:eu-central-1:111122223333:q.fifo", events: [Created]}]}, fault: "spec.notifications[0].targetArn"}
  - {spec: {notifications: [{targetArn: "arn:aws:sqs:eu-west-1:111122223333:q", events: [Created]}]}, fault: "spec.notifications[0].targetArn"}
  - {spec: {notifications: [{targetArn: "arn:aws-cn:sqs:eu-central-1:111122223333:q", events: [Created]}]}, fault: "spec.notifications[0].targetArn"}
  - {spec: {notifications: [{targetArn: "arn:aws:events:eu-central-1:111122223333:q", events: [Created]}]}, fault: "spec.notifications[0].targetArn"}

  - {spec: {versioning: {keepOldVersionsDays: 32, transitions: [{afterDays: 31, storageClass: GLACIER}, {afterDays: 1, storageClass: STANDARD_IA}]}}}
  - {spec: {versioning: {keepOldVersionsDays: 30, transitions: [{afterDays: 30, storageClass: GLACIER}]}}, fault: "spec.versioning.keepOldVersionsDays"}
  - {spec: {versioning: {transitions: [{afterDays: 1, storageClass: GLACIER}, {afterDays: 200, storageClass: STANDARD_IA}]}}, fault: "spec.versioning.transitions[1].storageClass"}

  - {spec: {replication: {region: eu-west-1, prefix: a/, storageClass: GLACIER_IR, kmsKeyArn: "arn:aws:kms:eu-west-1:111122223333:key/a-1"}}}
  - {spec: {replication: {bucketArn: "arn:aws:s3:::theirs", account: "444455556666", kmsKeyArn: "arn:aws:kms:us-east-1:111122223333:key/a-1"}}}
  - {spec: {replication: {bucketArn: "arn:aws:s3:::theirs", account: "444455556666", region: eu-central-1, storageClass: STANDARD}}}
  - {spec: {replication: {bucketArn: "arn:aws:s3:::theirs"}}, fault: "spec.replication.account: is missing"}
  - {spec: {replication: {region: eu-west-1, account: "444455556666"}}, fault: "spec.replication.account"}
  - {spec: {replication: {bucketArn: "arn:aws:s3:::theirs/*", account: "444455556666"}}, fault: "spec.replication.bucketArn"}
  - {spec: {replication: {bucketArn: "arn:aws-cn:s3:::theirs", account: "444455556666"}}, fault: "spec.replication.bucketArn"}
  - {spec: {replication: {region: eu-west-1, kmsKeyArn: "arn:aws:kms:eu-central-1:111122223333:key/a-1"}}, fault: "spec.replication.kmsKeyArn"}
  - {spec: {replication: {region: eu-west-1, storageClass: Cold}}, fault: "spec.replication.storageClass"}
  - {spec: {replication: {region: eu-west-1, prefix: /a}}, fault: "spec.replication.prefix"}
  - {spec: {replication: {region: cn-north-1}}, fault: "spec.replication.region"}

  - {spec: {metrics: true, inventory: Weekly}}
  - {spec: {inventory: Hourly}, fault: "spec.inventory"}
  - {spec: {retainOnDelte: true}, fault: "spec.retainOnDelte: unknown field"}

  - {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, fault: metadata.name}
  - {metadata: {name: Shop_X}, fault: metadata.name}
  - {metadata: {name: a-}, fault: metadata.name}
  - {metadata: {name: 1.a-b}}
  - {metadata: {namespace: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - {metadata: {namespace: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, fault: metadata.namespace}
  - {metadata: {namespace: Shop_X}, fault: metadata.namespace}
  - {metadata: {namespace: a.b}, fault: metadata.namespace}
