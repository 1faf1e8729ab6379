# Good and bad orders, for the function's checks and for the API server's.
# Each spec is merged over {costCenter: "4711"}. A bad one has the start of the
# function's fault; beyondSchema marks those that the XRD cannot see.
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
  - {spec: {lifecycle: [{transitions: [{afterDays: 29, storageClass: ONEZONE_IA}]}]}, fault: "spec.lifecycle[0].transitions[0].afterDays"}
  - {spec: {lifecycle: [{transitions: [{storageClass: GLACIER}]}]}, fault: "spec.lifecycle[0].transitions[0].afterDays: is missing"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 30, storageClass: Glacier}]}]}, fault: "spec.lifecycle[0].transitions[0].storageClass"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 30, storageClass: STANDARD_IA}, {afterDays: 59, storageClass: GLACIER}]}]}, fault: "spec.lifecycle[0].transitions[1].afterDays"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 1, storageClass: GLACIER}, {afterDays: 90, storageClass: DEEP_ARCHIVE}]}]}, fault: "spec.lifecycle[0].transitions[1].afterDays"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 1, storageClass: GLACIER}, {afterDays: 200, storageClass: STANDARD_IA}]}]}, fault: "spec.lifecycle[0].transitions[1].storageClass"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 30, storageClass: ONEZONE_IA}, {afterDays: 90, storageClass: GLACIER_IR}]}]}, fault: "spec.lifecycle[0].transitions[1].storageClass"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 1, storageClass: GLACIER}, {afterDays: 200, storageClass: GLACIER}]}]}, fault: "spec.lifecycle[0].transitions[1].storageClass"}
  - {spec: {lifecycle: [{transitions: [{afterDays: 1, storageClass: INTELLIGENT_TIERING}, {afterDays: 1, storageClass: GLACIER}]}]}, fault: "spec.lifecycle[0].transitions[1].afterDays"}

  - {spec: {access: [{serviceAccount: app, level: Read}, {serviceAccount: app, level: Write, prefix: "${in}?/"}, {roleArn: "arn:aws:iam::111122223333:role/a/b", level: ReadWrite}]}}
  - {spec: {access: [{level: Read}]}, fault: "spec.access[0]: set either"}
  - {spec: {access: [{serviceAccount: a, roleArn: "arn:aws:iam::111122223333:role/a", level: Read}]}, fault: "spec.access[0]: set either"}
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
