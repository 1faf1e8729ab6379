# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: objectbuckets.platform.example.com
spec:
  defaultCompositionRef:
    name: objectbucket-aws
  group: platform.example.com
  names:
    kind: ObjectBucket
    plural: objectbuckets
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.bucketName
      name: BUCKET
      type: string
    - jsonPath: .status.region
      name: REGION
      type: string
    - jsonPath: .status.onDelete
      name: ON-DELETE
      type: string
    - jsonPath: .status.conditions[?(@.type=="Provisioned")].reason
      name: STATE
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: An ObjectBucket is an order for an S3 bucket.
        properties:
          spec:
            description: What the team asks for.
            properties:
              access:
                description: Who may read and write objects.
                items:
                  description: A Grant gives one grantee access to objects.
                  properties:
                    account:
                      description: A whole account that the platform trusts. It decides
                        which of its roles and users get the access.
                      maxLength: 12
                      type: string
                      x-kubernetes-validations:
                      - message: write 12 digits in quotes
                        rule: self.matches('^[0-9]{12}$')
                    level:
                      description: |-
                        Read gets, lists and restores objects. Write uploads and tags them. ReadWrite
                        does both, and deletes them.
                      enum:
                      - Read
                      - Write
                      - ReadWrite
                      type: string
                    namespace:
                      description: |-
                        The service account's namespace. The default is the order's. Another one
                        needs the setting allow.otherNamespaces.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: write the name of one namespace
                        rule: self.matches('^[a-z0-9]([a-z0-9-]*[a-z0-9])?$')
                    organizationPath:
                      description: |-
                        An organization, or a unit with all units below it. It must be within the
                        setting trustedOrganizations.
                      maxLength: 420
                      type: string
                      x-kubernetes-validations:
                      - message: write an organization's ID, such as o-a1b2c3d4e5, or
                          a path that ends in a slash, such as o-a1b2c3d4e5/r-ab12/ou-ab12-11111111/
                        rule: self.matches('^o-[a-z0-9]{10,32}(/r-[a-z0-9]{4,32}/(ou-[a-z0-9]{4,32}-[a-z0-9]{8,32}/){0,5})?$')
                    prefix:
                      description: The start of the keys that the grant covers. The
                        default is all objects.
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: write the literal start of the keys, such as logs/,
                          with no leading slash, * or control character
                        rule: '!self.matches(r''^/|\*|\p{Cc}'')'
                    roleArn:
                      description: An IAM role that exists, in an account that the platform
                        trusts.
                      maxLength: 640
                      type: string
                      x-kubernetes-validations:
                      - message: write one role's ARN, such as arn:aws:iam::111122223333:role/name
                        rule: self.matches(r'^arn:aws[a-z-]*:iam::[0-9]{12}:role/([\w+=,.@-]+/)*[\w+=,.@-]+$')
                    service:
                      description: An AWS service. CloudFront reads, and the others
                        write logs.
                      enum:
                      - CloudFront
                      - LoadBalancerLogs
                      - S3AccessLogs
                      - CloudTrail
                      - VendedLogs
                      maxLength: 16
                      type: string
                    serviceAccount:
                      description: A service account, through EKS Pod Identity.
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: write the name of a service account, without its namespace
                        rule: self.matches(r'^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$')
                    sourceAccount:
                      description: The account of a sourceArn that has none, which is
                        a bucket's.
                      maxLength: 12
                      type: string
                      x-kubernetes-validations:
                      - message: write 12 digits in quotes
                        rule: self.matches('^[0-9]{12}$')
                    sourceArn:
                      description: What the service acts for, in an account that the
                        platform trusts. It may end in *.
                      maxLength: 320
                      type: string
                    userArn:
                      description: An IAM user that exists, in an account that the platform
                        trusts.
                      maxLength: 640
                      type: string
                      x-kubernetes-validations:
                      - message: write one user's ARN, such as arn:aws:iam::111122223333:user/name
                        rule: self.matches(r'^arn:aws[a-z-]*:iam::[0-9]{12}:user/([\w+=,.@-]+/)*[\w+=,.@-]+$')
                  required:
                  - level
                  type: object
                  x-kubernetes-validations:
                  - message: set exactly one of serviceAccount, roleArn, userArn, account,
                      organizationPath and service
                    rule: '[has(self.serviceAccount), has(self.roleArn), has(self.userArn),
                      has(self.account), has(self.organizationPath), has(self.service)].exists_one(isSet,
                      isSet)'
                  - message: 'namespace is only for a serviceAccount: remove it'
                    rule: '!has(self.__namespace__) || has(self.serviceAccount)'
                  - fieldPath: .sourceArn
                    message: 'service and sourceArn go together: set both or neither'
                    rule: has(self.service) == has(self.sourceArn)
                  - fieldPath: .sourceArn
                    message: write an ARN such as arn:aws:cloudfront::111122223333:distribution/E2ABCDEF,
                      with a * only at its end
                    rule: '!has(self.service) || !has(self.sourceArn) || self.service
                      != ''CloudFront'' || self.sourceArn.matches(r''^arn:aws[a-z-]*:cloudfront::[0-9]{12}:distribution/([A-Z0-9]+|[A-Z0-9]*\*)$'')'
                  - fieldPath: .sourceArn
                    message: write an ARN such as arn:aws:elasticloadbalancing:eu-central-1:111122223333:loadbalancer/*,
                      with a * only at its end
                    rule: '!has(self.service) || !has(self.sourceArn) || self.service
                      != ''LoadBalancerLogs'' || self.sourceArn.matches(r''^arn:aws[a-z-]*:elasticloadbalancing:[a-z0-9-]+:[0-9]{12}:loadbalancer/([\w/-]+|[\w/-]*\*)$'')'
                  - fieldPath: .sourceArn
                    message: write an ARN such as arn:aws:s3:::name, with a * only at
                      its end
                    rule: '!has(self.service) || !has(self.sourceArn) || self.service
                      != ''S3AccessLogs'' || self.sourceArn.matches(r''^arn:aws[a-z-]*:s3:::([a-z0-9.-]+|[a-z0-9.-]*\*)$'')'
                  - fieldPath: .sourceArn
                    message: write an ARN such as arn:aws:cloudtrail:eu-central-1:111122223333:trail/name,
                      with a * only at its end
                    rule: '!has(self.service) || !has(self.sourceArn) || self.service
                      != ''CloudTrail'' || self.sourceArn.matches(r''^arn:aws[a-z-]*:cloudtrail:[a-z0-9-]+:[0-9]{12}:trail/([\w.-]+|[\w.-]*\*)$'')'
                  - fieldPath: .sourceArn
                    message: write an ARN such as arn:aws:logs:eu-central-1:111122223333:*,
                      with a * only at its end
                    rule: '!has(self.service) || !has(self.sourceArn) || self.service
                      != ''VendedLogs'' || self.sourceArn.matches(r''^arn:aws[a-z-]*:logs:[a-z0-9-]+:[0-9]{12}:([\w/:.-]+|[\w/:.-]*\*)$'')'
                  - fieldPath: .sourceAccount
                    message: 'is missing, and a bucket''s ARN has no account: write
                      the account of the buckets that log'
                    rule: has(self.sourceAccount) || !has(self.service) || self.service
                      != 'S3AccessLogs'
                  - fieldPath: .sourceAccount
                    message: 'is only for a sourceArn that has no account: remove it'
                    rule: '!has(self.sourceAccount) || has(self.sourceArn) && (self.sourceArn.contains('':s3:::'')
                      || self.sourceArn.split('':'', 6)[4] == self.sourceAccount)'
                  - fieldPath: .level
                    message: CloudFront needs Read, and the services that deliver logs
                      need Write
                    rule: '!has(self.service) || self.level == (self.service == ''CloudFront''
                      ? ''Read'' : ''Write'')'
                  - fieldPath: .prefix
                    message: 'this service adds AWSLogs/ to the prefix: end it with
                      a slash, and leave AWSLogs out'
                    rule: '!has(self.service) || !has(self.prefix) || self.service in
                      [''CloudFront'', ''S3AccessLogs''] || size(self.prefix) == 0 ||
                      self.prefix.endsWith(''/'') && !self.prefix.contains(''AWSLogs'')'
                maxItems: 20
                type: array
                x-kubernetes-validations:
                - message: 'two grants have the same grantee and prefix: keep one, with
                    level ReadWrite if it needs both'
                  rule: 'self.all(a, self.exists_one(b, (has(a.serviceAccount) ? has(b.serviceAccount)
                    && a.serviceAccount == b.serviceAccount : !has(b.serviceAccount))
                    && (has(a.__namespace__) ? has(b.__namespace__) && a.__namespace__
                    == b.__namespace__ : !has(b.__namespace__)) && (has(a.roleArn) ?
                    has(b.roleArn) && a.roleArn == b.roleArn : !has(b.roleArn)) && (has(a.userArn)
                    ? has(b.userArn) && a.userArn == b.userArn : !has(b.userArn)) &&
                    (has(a.account) ? has(b.account) && a.account == b.account : !has(b.account))
                    && (has(a.organizationPath) ? has(b.organizationPath) && a.organizationPath
                    == b.organizationPath : !has(b.organizationPath)) && (has(a.sourceAccount)
                    ? has(b.sourceAccount) && a.sourceAccount == b.sourceAccount : !has(b.sourceAccount))
                    && (has(a.sourceArn) ? has(b.sourceArn) && a.sourceArn == b.sourceArn
                    : !has(b.sourceArn)) && (has(a.prefix) && has(b.prefix) ? a.prefix
                    == b.prefix : (!has(a.prefix) || size(a.prefix) == 0) && (!has(b.prefix)
                    || size(b.prefix) == 0))))'
              cors:
                description: Which web pages may call the bucket from a browser. This
                  grants no access.
                items:
                  description: A CORSRule lets pages of some origins call the bucket.
                  properties:
                    exposeHeaders:
                      description: The response headers that their scripts may read.
                      items:
                        maxLength: 255
                        type: string
                        x-kubernetes-validations:
                        - message: write one header's name, without *
                          rule: self.matches(r'^[\w.-]+$')
                      maxItems: 20
                      type: array
                      x-kubernetes-list-type: set
                    headers:
                      description: The headers that those pages may send, each with
                        at most one *.
                      items:
                        maxLength: 255
                        type: string
                        x-kubernetes-validations:
                        - message: write one header's name, with at most one *
                          rule: self.matches(r'^[\w.*-]+$') && !self.matches(r'\*.*\*')
                      maxItems: 20
                      type: array
                      x-kubernetes-list-type: set
                    maxAgeSeconds:
                      description: How long a browser may remember the answer to its
                        preflight request.
                      format: int32
                      minimum: 0
                      type: integer
                    methods:
                      description: The HTTP methods that those pages may use.
                      items:
                        enum:
                        - GET
                        - HEAD
                        - PUT
                        - POST
                        - DELETE
                        type: string
                      maxItems: 5
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    origins:
                      description: Origins such as https://app.example.com, each with
                        at most one *.
                      items:
                        maxLength: 255
                        type: string
                        x-kubernetes-validations:
                        - message: write * or scheme://host[:port] in lower case, with
                            no path and at most one *
                          rule: self.matches(r'^(\*|[a-z][a-z0-9+.-]*://([a-z0-9.*_-]+|\[[0-9a-f:]+\])(:[0-9*]+)?)$')
                            && !self.matches(r'\*.*\*')
                      maxItems: 20
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                  required:
                  - methods
                  - origins
                  type: object
                maxItems: 10
                type: array
              costCenter:
                description: 'Who pays: 4 to 6 digits, in quotes. It becomes the tag
                  cost-center.'
                maxLength: 6
                type: string
                x-kubernetes-validations:
                - message: write 4 to 6 digits in quotes
                  rule: self.matches('^[0-9]{4,6}$')
              deletionProtection:
                description: Refuses to delete the order or its namespace. It also retains
                  the bucket.
                type: boolean
              encryption:
                description: Encrypts this bucket with a key of its own.
                properties:
                  kmsKeyArn:
                    description: A key in the bucket's region. It must match the setting
                      allowedKmsKeys.
                    maxLength: 256
                    type: string
                    x-kubernetes-validations:
                    - message: write the ARN of a KMS key, not an alias
                      rule: self.matches(r'^arn:aws[a-z-]*:kms:[a-z0-9-]+:[0-9]{12}:key/[\w-]+$')
                required:
                - kmsKeyArn
                type: object
              events:
                description: Sends object events to EventBridge.
                type: boolean
              existingBucket:
                description: |-
                  Uses this bucket and creates none. The bucket is retained, unless
                  forceDestroy is set. The platform must list it in the setting importable.
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: 'write the bucket''s name alone: 3 to 63 of a-z, 0-9, dots
                    and hyphens, with no prefix or suffix that S3 reserves'
                  rule: self.matches('^[a-z0-9][a-z0-9.-]+[a-z0-9]$') && !self.matches(r'\.\.|^([0-9]+\.){3}[0-9]+$|^(xn--|sthree-|amzn-s3-demo-)|(-s3alias|--ol-s3|\.mrap|--x-s3|--table-s3)$')
              forceDestroy:
                description: Deleting the order also deletes every object. The platform
                  must allow this.
                type: boolean
              inventory:
                description: Writes a list of all objects to the platform's inventory
                  bucket, Daily or Weekly.
                enum:
                - Daily
                - Weekly
                type: string
              lifecycle:
                description: Rules that move objects to cheaper storage or delete them.
                items:
                  description: A LifecycleRule acts on the objects under a prefix as
                    they age.
                  properties:
                    expireAfterDays:
                      description: The age at which objects are deleted.
                      format: int32
                      maximum: 36500
                      minimum: 1
                      type: integer
                    prefix:
                      description: The start of the keys that the rule covers. The default
                        is all objects.
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: write the literal start of the keys, such as logs/,
                          with no leading slash, * or control character
                        rule: '!self.matches(r''^/|\*|\p{Cc}'')'
                    transitions:
                      description: Moves to cheaper storage classes.
                      items:
                        description: A Transition moves objects to a cheaper storage
                          class.
                        properties:
                          afterDays:
                            description: The age at which objects move.
                            format: int32
                            maximum: 36500
                            minimum: 0
                            type: integer
                          storageClass:
                            description: The storage class to move to, as AWS names
                              it.
                            enum:
                            - STANDARD_IA
                            - INTELLIGENT_TIERING
                            - ONEZONE_IA
                            - GLACIER_IR
                            - GLACIER
                            - DEEP_ARCHIVE
                            maxLength: 19
                            type: string
                        required:
                        - afterDays
                        - storageClass
                        type: object
                      maxItems: 6
                      type: array
                      x-kubernetes-validations:
                      - message: 'two transitions share a class or a day: keep one'
                        rule: self.all(a, self.exists_one(b, a.storageClass == b.storageClass)
                          && self.exists_one(b, a.afterDays == b.afterDays))
                      - message: 'classes only go down: STANDARD_IA, INTELLIGENT_TIERING,
                          ONEZONE_IA or GLACIER_IR, GLACIER, DEEP_ARCHIVE'
                        rule: self.all(a, self.all(b, a.afterDays >= b.afterDays ||
                          a.storageClass == 'STANDARD_IA' && b.storageClass != 'STANDARD_IA'
                          || a.storageClass == 'INTELLIGENT_TIERING' && b.storageClass
                          in ['ONEZONE_IA', 'GLACIER_IR'] || a.storageClass != 'DEEP_ARCHIVE'
                          && b.storageClass in ['GLACIER', 'DEEP_ARCHIVE']))
                      - message: 'objects must stay 30 days in STANDARD_IA or ONEZONE_IA
                          and 90 in GLACIER_IR or GLACIER: raise the next afterDays'
                        rule: 'self.all(a, self.all(b, a.afterDays >= b.afterDays ||
                          b.afterDays - a.afterDays >= (a.storageClass in [''STANDARD_IA'',
                          ''ONEZONE_IA''] ? 30 : a.storageClass in [''GLACIER_IR'',
                          ''GLACIER''] ? 90 : 1)))'
                  type: object
                  x-kubernetes-validations:
                  - message: 'does nothing: add transitions or expireAfterDays'
                    rule: has(self.expireAfterDays) || (has(self.transitions) && size(self.transitions)
                      > 0)
                  - fieldPath: .expireAfterDays
                    message: 'must come after every transition: raise it'
                    rule: '!has(self.expireAfterDays) || !has(self.transitions) || self.transitions.all(t,
                      t.afterDays < self.expireAfterDays)'
                maxItems: 20
                type: array
                x-kubernetes-validations:
                - message: 'two rules have the same prefix: merge them'
                  rule: 'self.all(a, self.exists_one(b, (has(a.prefix) && has(b.prefix)
                    ? a.prefix == b.prefix : (!has(a.prefix) || size(a.prefix) == 0)
                    && (!has(b.prefix) || size(b.prefix) == 0))))'
                - message: 'a rule would delete objects sooner than a rule with a narrower
                    prefix says, because the earliest expiry wins: raise its expireAfterDays
                    or narrow its prefix'
                  rule: self.all(wide, !has(wide.expireAfterDays) || self.all(narrow,
                    !has(narrow.prefix) || has(wide.prefix) && !narrow.prefix.startsWith(wide.prefix)
                    || (!has(narrow.expireAfterDays) || narrow.expireAfterDays <= wide.expireAfterDays)
                    && (!has(narrow.transitions) || narrow.transitions.all(t, t.afterDays
                    < wide.expireAfterDays))))
              metrics:
                description: Sends request metrics to CloudWatch.
                type: boolean
              network:
                description: Limits where objects can be reached from.
                properties:
                  cidrs:
                    description: Public address ranges, such as 203.0.113.0/24.
                    items:
                      maxLength: 43
                      type: string
                      x-kubernetes-validations:
                      - message: write a range such as 203.0.113.0/24, or 203.0.113.7/32
                          for one address. The widest is /8, or /16 for IPv6
                        rule: self.matches(r'^((25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])[./]){4}([89]|[12][0-9]|3[0-2])$')
                          && self.matches('^[0-9.]+/[0-9]+$') || self.matches(r'^[0-9a-fA-F]{0,4}(:[0-9a-fA-F]{0,4}){2,7}/(1[6-9]|[2-9][0-9]|1[01][0-9]|12[0-8])$')
                      - message: 'is a private range, and S3 sees only public addresses:
                          list the VPC''s endpoint in vpcEndpoints'
                        rule: 'self.contains('':'') ? self.matches(''^[23][0-9a-fA-F]{3}:'')
                          : !self.matches(r''^(0|10|127|169\.254|192\.168|172\.(1[6-9]|2[0-9]|3[01])|100\.(6[4-9]|[7-9][0-9]|1[01][0-9]|12[0-7]))\.'')'
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: set
                  vpcEndpoints:
                    description: The IDs of VPC endpoints for S3.
                    items:
                      maxLength: 22
                      type: string
                      x-kubernetes-validations:
                      - message: write an endpoint's ID, such as vpce-0a1b2c3d4e5f67890
                        rule: self.matches('^vpce-([0-9a-f]{8}|[0-9a-f]{17})$')
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: set
                type: object
                x-kubernetes-validations:
                - message: 'would let nobody in: list vpcEndpoints or cidrs, or remove
                    network'
                  rule: has(self.vpcEndpoints) && size(self.vpcEndpoints) > 0 || has(self.cidrs)
                    && size(self.cidrs) > 0
              notifications:
                description: Sends object events to queues, topics or functions.
                items:
                  description: A Notification sends some of a bucket's events to one
                    target.
                  properties:
                    events:
                      description: Created, Removed, or Restored from an archive class.
                      items:
                        enum:
                        - Created
                        - Removed
                        - Restored
                        maxLength: 8
                        type: string
                      maxItems: 3
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    prefix:
                      description: The start of the keys. The default is all objects.
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: write the literal start of the keys, such as logs/,
                          with no leading slash, * or control character
                        rule: '!self.matches(r''^/|\*|\p{Cc}'')'
                    suffix:
                      description: The end of the keys, such as .jpg.
                      maxLength: 256
                      type: string
                      x-kubernetes-validations:
                      - message: write the literal end of the keys, such as .jpg, with
                          no * or control character
                        rule: '!self.matches(r''\*|\p{Cc}'')'
                    targetArn:
                      description: |-
                        An SQS queue, SNS topic or Lambda function, in the bucket's region and in an
                        account that the platform trusts. Its own policy must let S3 send to it.
                      maxLength: 320
                      type: string
                      x-kubernetes-validations:
                      - message: write the ARN of an SQS queue, an SNS topic or a Lambda
                          function. S3 cannot send to FIFO queues and topics
                        rule: self.matches(r'^arn:aws[a-z-]*:((sqs|sns):[a-z0-9-]+:[0-9]{12}:[\w-]+|lambda:[a-z0-9-]+:[0-9]{12}:function:[\w-]+(:[\w-]+)?)$')
                  required:
                  - events
                  - targetArn
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-validations:
                - message: 'two notifications match the same event of the same object,
                    which S3 refuses: give them different events, prefixes or suffixes'
                  rule: self.all(a, self.exists_one(b, a.events.exists(e, e in b.events)
                    && (!has(a.prefix) || !has(b.prefix) || a.prefix.startsWith(b.prefix)
                    || b.prefix.startsWith(a.prefix)) && (!has(a.suffix) || !has(b.suffix)
                    || a.suffix.endsWith(b.suffix) || b.suffix.endsWith(a.suffix))))
              objectLock:
                description: Protects every new version from deletion for a time. You
                  cannot remove it later.
                properties:
                  days:
                    description: How long each new version is locked.
                    format: int32
                    maximum: 36500
                    minimum: 1
                    type: integer
                  mode:
                    description: |-
                      An administrator can remove a Governance lock. Nobody can remove a
                      Compliance lock, and the platform must allow that mode.
                    enum:
                    - Governance
                    - Compliance
                    type: string
                required:
                - days
                - mode
                type: object
              policies:
                description: |-
                  Adds statements that the platform has reviewed to the bucket's policy. The
                  names are those of the setting policies.
                items:
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                  - message: write a name from the setting policies
                    rule: self.matches('^[a-z0-9]([a-z0-9-]*[a-z0-9])?$')
                maxItems: 10
                type: array
                x-kubernetes-list-type: set
              region:
                default: eu-central-1
                description: The bucket's region. You cannot change it later.
                enum:
                - eu-central-1
                - eu-west-1
                type: string
                x-kubernetes-validations:
                - message: 'cannot be changed, because a bucket cannot move: make a
                    new order in the other region and copy the objects'
                  rule: self == oldSelf
              replication:
                description: Copies new objects to a replica in another region, or to
                  a bucket that exists.
                properties:
                  account:
                    description: The account that has bucketArn. It owns the copies,
                      and the platform must trust it.
                    maxLength: 12
                    type: string
                    x-kubernetes-validations:
                    - message: write 12 digits in quotes
                      rule: self.matches('^[0-9]{12}$')
                  bucketArn:
                    description: Copies to this bucket, and creates no replica. It must
                      match the setting replicationTargets.
                    maxLength: 100
                    type: string
                    x-kubernetes-validations:
                    - message: write one bucket's ARN, such as arn:aws:s3:::name
                      rule: self.matches('^arn:aws[a-z-]*:s3:::[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$')
                  kmsKeyArn:
                    description: The key for the copies, in their region. It must match
                      the setting allowedKmsKeys.
                    maxLength: 256
                    type: string
                    x-kubernetes-validations:
                    - message: write the ARN of a KMS key, not an alias
                      rule: self.matches(r'^arn:aws[a-z-]*:kms:[a-z0-9-]+:[0-9]{12}:key/[\w-]+$')
                  prefix:
                    description: The start of the keys to copy. The default is all objects.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: write the literal start of the keys, such as logs/, with
                        no leading slash, * or control character
                      rule: '!self.matches(r''^/|\*|\p{Cc}'')'
                  region:
                    description: |-
                      The replica's region. If you change it, the earlier replica stays. With
                      bucketArn it is optional, and says where that bucket is.
                    enum:
                    - eu-central-1
                    - eu-west-1
                    type: string
                  storageClass:
                    description: The storage class of the copies. The default is that
                      of each object.
                    enum:
                    - STANDARD
                    - STANDARD_IA
                    - INTELLIGENT_TIERING
                    - ONEZONE_IA
                    - GLACIER_IR
                    - GLACIER
                    - DEEP_ARCHIVE
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set region for a new replica, or bucketArn and account for
                    a bucket that exists
                  rule: has(self.region) || has(self.bucketArn)
                - fieldPath: .account
                  message: 'bucketArn and account go together: set both or neither'
                  rule: has(self.bucketArn) == has(self.account)
                - fieldPath: .kmsKeyArn
                  message: 'is not in the replica''s region: use a key of that region'
                  rule: '!has(self.region) || !has(self.kmsKeyArn) || self.kmsKeyArn.contains('':kms:''
                    + self.region + '':'')'
              retainOnDelete:
                default: false
                description: Keeps the bucket and its configuration when the order is
                  deleted.
                type: boolean
              tags:
                additionalProperties:
                  description: A TagValue is up to 256 letters, digits, spaces and _.:/=+-@.
                  maxLength: 256
                  type: string
                  x-kubernetes-validations:
                  - message: use only letters, digits, spaces and _.:/=+-@
                    rule: self.matches(r'^[\p{L}\p{N}\p{Z}_.:/=+@-]*$')
                description: Extra tags. You cannot use a key that belongs to the platform,
                  the provider or AWS.
                maxProperties: 43
                type: object
                x-kubernetes-validations:
                - message: 'a key belongs to the platform, the provider or AWS (cost-center,
                    managed-by, objectbucket, objectbucket-installation, crossplane-kind,
                    crossplane-name, crossplane-providerconfig, aws:...): choose another'
                  rule: self.all(k, !k.matches('^(?i:aws:.*|cost-center|managed-by|objectbucket(-installation)?|crossplane-(kind|name|providerconfig))$'))
                - message: 'a key is not valid: use 1 to 128 letters, digits, spaces
                    and _.:/=+-@'
                  rule: self.all(k, k.matches(r'^[\p{L}\p{N}\p{Z}_.:/=+@-]{1,128}$'))
              takeOver:
                description: Lets this API replace a bucket configuration that it did
                  not write.
                type: boolean
              versioning:
                description: Whether S3 keeps replaced and deleted objects. The platform
                  sets the default.
                properties:
                  enabled:
                    description: False suspends versioning. Versions that exist stay
                      until they expire.
                    type: boolean
                  keepOldVersionsDays:
                    description: How long a replaced or deleted object can be restored.
                    format: int32
                    maximum: 36500
                    minimum: 1
                    type: integer
                  transitions:
                    description: |-
                      Moves old versions to cheaper storage classes. The days count from when a
                      version was replaced or deleted.
                    items:
                      description: A Transition moves objects to a cheaper storage class.
                      properties:
                        afterDays:
                          description: The age at which objects move.
                          format: int32
                          maximum: 36500
                          minimum: 0
                          type: integer
                        storageClass:
                          description: The storage class to move to, as AWS names it.
                          enum:
                          - STANDARD_IA
                          - INTELLIGENT_TIERING
                          - ONEZONE_IA
                          - GLACIER_IR
                          - GLACIER
                          - DEEP_ARCHIVE
                          maxLength: 19
                          type: string
                      required:
                      - afterDays
                      - storageClass
                      type: object
                    maxItems: 6
                    type: array
                    x-kubernetes-validations:
                    - message: 'two transitions share a class or a day: keep one'
                      rule: self.all(a, self.exists_one(b, a.storageClass == b.storageClass)
                        && self.exists_one(b, a.afterDays == b.afterDays))
                    - message: 'classes only go down: STANDARD_IA, INTELLIGENT_TIERING,
                        ONEZONE_IA or GLACIER_IR, GLACIER, DEEP_ARCHIVE'
                      rule: self.all(a, self.all(b, a.afterDays >= b.afterDays || a.storageClass
                        == 'STANDARD_IA' && b.storageClass != 'STANDARD_IA' || a.storageClass
                        == 'INTELLIGENT_TIERING' && b.storageClass in ['ONEZONE_IA',
                        'GLACIER_IR'] || a.storageClass != 'DEEP_ARCHIVE' && b.storageClass
                        in ['GLACIER', 'DEEP_ARCHIVE']))
                    - message: 'objects must stay 30 days in STANDARD_IA or ONEZONE_IA
                        and 90 in GLACIER_IR or GLACIER: raise the next afterDays'
                      rule: 'self.all(a, self.all(b, a.afterDays >= b.afterDays || b.afterDays
                        - a.afterDays >= (a.storageClass in [''STANDARD_IA'', ''ONEZONE_IA'']
                        ? 30 : a.storageClass in [''GLACIER_IR'', ''GLACIER''] ? 90
                        : 1)))'
                type: object
                x-kubernetes-validations:
                - fieldPath: .keepOldVersionsDays
                  message: 'must come after every transition: raise it'
                  rule: '!has(self.keepOldVersionsDays) || !has(self.transitions) ||
                    self.transitions.all(t, t.afterDays < self.keepOldVersionsDays)'
            required:
            - costCenter
            type: object
            x-kubernetes-validations:
            - fieldPath: .forceDestroy
              message: 'cannot be used with retainOnDelete, deletionProtection or objectLock:
                remove forceDestroy, or remove those fields'
              rule: '!self.?forceDestroy.orValue(false) || !(self.?retainOnDelete.orValue(false)
                || self.?deletionProtection.orValue(false) || has(self.objectLock))'
            - fieldPath: .versioning.enabled
              message: 'objectLock and replication need versioning: set it to true'
              rule: self.?versioning.?enabled.orValue(true) || !(has(self.objectLock)
                || has(self.replication))
            - fieldPath: .replication.region
              message: 'is the bucket''s own region: choose another'
              rule: '!has(self.replication) || has(self.replication.bucketArn) || !has(self.replication.region)
                || self.replication.region != self.region'
            - fieldPath: .objectLock
              message: 'cannot be removed, because S3 keeps Object Lock for ever: you
                can lower its days'
              rule: '!has(oldSelf.objectLock) || has(self.objectLock)'
            - fieldPath: .forceDestroy
              message: 'cannot be used with network, because the provider could not
                delete the objects: remove one of the two'
              rule: '!self.?forceDestroy.orValue(false) || !has(self.network)'
            - fieldPath: .encryption.kmsKeyArn
              message: 'is not in the bucket''s region: use a key of that region'
              rule: '!has(self.encryption) || self.encryption.kmsKeyArn.contains('':kms:''
                + self.region + '':'')'
            - fieldPath: .encryption.kmsKeyArn
              message: 'cannot be used, because LoadBalancerLogs and S3AccessLogs cannot
                write to KMS: remove it, or use another bucket for the logs'
              rule: '!has(self.encryption) || !has(self.access) || self.access.all(g,
                !has(g.service) || !(g.service in [''LoadBalancerLogs'', ''S3AccessLogs'']))'
            - fieldPath: .access
              message: 'S3 delivers no access logs to a bucket with objectLock: use
                another bucket for S3AccessLogs'
              rule: '!has(self.objectLock) || !has(self.access) || self.access.all(g,
                !has(g.service) || g.service != ''S3AccessLogs'')'
            - fieldPath: .access
              message: 'a load balancer writes only to a bucket of its own region: correct
                the region in sourceArn'
              rule: '!has(self.access) || self.access.all(g, !has(g.service) || !has(g.sourceArn)
                || g.service != ''LoadBalancerLogs'' || g.sourceArn.contains('':'' +
                self.region + '':''))'
            - fieldPath: .notifications
              message: 'S3 notifies only targets in the bucket''s region: correct the
                region in targetArn'
              rule: '!has(self.notifications) || self.notifications.all(n, n.targetArn.contains('':''
                + self.region + '':''))'
            - fieldPath: .access
              message: 'a grantee is in another partition of AWS than the bucket: use
                an ARN of the region''s partition'
              rule: '!has(self.access) || [''arn:'' + (self.region.startsWith(''cn-'')
                ? ''aws-cn'' : self.region.startsWith(''us-gov-'') ? ''aws-us-gov''
                : self.region.startsWith(''us-iso-'') ? ''aws-iso'' : self.region.startsWith(''us-isob-'')
                ? ''aws-iso-b'' : self.region.startsWith(''eu-isoe-'') ? ''aws-iso-e''
                : self.region.startsWith(''us-isof-'') ? ''aws-iso-f'' : self.region.startsWith(''eusc-'')
                ? ''aws-eusc'' : ''aws'') + '':''].all(p, self.access.all(g, (!has(g.roleArn)
                || g.roleArn.startsWith(p)) && (!has(g.userArn) || g.userArn.startsWith(p))
                && (!has(g.sourceArn) || g.sourceArn.startsWith(p))))'
            - fieldPath: .notifications
              message: 'a targetArn is in another partition of AWS than the bucket:
                use an ARN of the region''s partition'
              rule: '!has(self.notifications) || [''arn:'' + (self.region.startsWith(''cn-'')
                ? ''aws-cn'' : self.region.startsWith(''us-gov-'') ? ''aws-us-gov''
                : self.region.startsWith(''us-iso-'') ? ''aws-iso'' : self.region.startsWith(''us-isob-'')
                ? ''aws-iso-b'' : self.region.startsWith(''eu-isoe-'') ? ''aws-iso-e''
                : self.region.startsWith(''us-isof-'') ? ''aws-iso-f'' : self.region.startsWith(''eusc-'')
                ? ''aws-eusc'' : ''aws'') + '':''].all(p, self.notifications.all(n,
                n.targetArn.startsWith(p)))'
            - fieldPath: .encryption
              message: 'kmsKeyArn is in another partition of AWS than the bucket: use
                an ARN of the region''s partition'
              rule: '!has(self.encryption) || [''arn:'' + (self.region.startsWith(''cn-'')
                ? ''aws-cn'' : self.region.startsWith(''us-gov-'') ? ''aws-us-gov''
                : self.region.startsWith(''us-iso-'') ? ''aws-iso'' : self.region.startsWith(''us-isob-'')
                ? ''aws-iso-b'' : self.region.startsWith(''eu-isoe-'') ? ''aws-iso-e''
                : self.region.startsWith(''us-isof-'') ? ''aws-iso-f'' : self.region.startsWith(''eusc-'')
                ? ''aws-eusc'' : ''aws'') + '':''].all(p, self.encryption.kmsKeyArn.startsWith(p))'
            - fieldPath: .replication
              message: 'bucketArn or kmsKeyArn is in another partition of AWS than the
                bucket: use an ARN of the region''s partition'
              rule: '!has(self.replication) || [''arn:'' + (self.region.startsWith(''cn-'')
                ? ''aws-cn'' : self.region.startsWith(''us-gov-'') ? ''aws-us-gov''
                : self.region.startsWith(''us-iso-'') ? ''aws-iso'' : self.region.startsWith(''us-isob-'')
                ? ''aws-iso-b'' : self.region.startsWith(''eu-isoe-'') ? ''aws-iso-e''
                : self.region.startsWith(''us-isof-'') ? ''aws-iso-f'' : self.region.startsWith(''eusc-'')
                ? ''aws-eusc'' : ''aws'') + '':''].all(p, (!has(self.replication.bucketArn)
                || self.replication.bucketArn.startsWith(p)) && (!has(self.replication.kmsKeyArn)
                || self.replication.kmsKeyArn.startsWith(p)))'
            - fieldPath: .replication.region
              message: 'is in another partition of AWS than the bucket: choose another'
              rule: '!has(self.replication) || !has(self.replication.region) || (self.region.startsWith(''cn-'')
                ? ''aws-cn'' : self.region.startsWith(''us-gov-'') ? ''aws-us-gov''
                : self.region.startsWith(''us-iso-'') ? ''aws-iso'' : self.region.startsWith(''us-isob-'')
                ? ''aws-iso-b'' : self.region.startsWith(''eu-isoe-'') ? ''aws-iso-e''
                : self.region.startsWith(''us-isof-'') ? ''aws-iso-f'' : self.region.startsWith(''eusc-'')
                ? ''aws-eusc'' : ''aws'') == (self.replication.region.startsWith(''cn-'')
                ? ''aws-cn'' : self.replication.region.startsWith(''us-gov-'') ? ''aws-us-gov''
                : self.replication.region.startsWith(''us-iso-'') ? ''aws-iso'' : self.replication.region.startsWith(''us-isob-'')
                ? ''aws-iso-b'' : self.replication.region.startsWith(''eu-isoe-'') ?
                ''aws-iso-e'' : self.replication.region.startsWith(''us-isof-'') ? ''aws-iso-f''
                : self.replication.region.startsWith(''eusc-'') ? ''aws-eusc'' : ''aws'')'
          status:
            description: What the provider reports.
            properties:
              arn:
                description: The bucket's ARN.
                type: string
              awaiting:
                description: |-
                  The objects, as kind/name, that a restored order refers to and that have
                  not arrived yet.
                items:
                  type: string
                type: array
              bucketName:
                description: The bucket's name.
                type: string
              observedGeneration:
                description: The generation of the order that the status is about, whether
                  or not it is provisioned.
                format: int64
                type: integer
              onDelete:
                description: |-
                  What deleting the order would do now: Retain the bucket, Delete it if it
                  is empty, or Purge it with all its objects.
                enum:
                - Retain
                - Delete
                - Purge
                type: string
              provisionedGeneration:
                description: The generation of the order that is provisioned. It is
                  absent while Provisioned is false.
                format: int64
                type: integer
              region:
                description: The bucket's region.
                type: string
              removing:
                additionalProperties:
                  type: string
                description: |-
                  The parts of the configuration that are switched off, but not deleted yet.
                  It has the name of each object, by resource key.
                type: object
              replicaArn:
                description: The ARN of the replica that objects are copied to.
                type: string
              securityControls:
                description: |-
                  The AWS Security Hub controls for S3, judged from the confirmed
                  configuration. This is not a result from AWS.
                properties:
                  meanings:
                    additionalProperties:
                      type: string
                    default:
                      S3.2: No public reading. The baseline does this.
                      S3.3: No public writing. The baseline does this.
                      S3.5: Requests need TLS. The baseline does this.
                      S3.6: No other account administers the bucket. The baseline does
                        this.
                      S3.7: Another region has a copy. spec.replication does this.
                      S3.8: Public access is blocked. The baseline does this.
                      S3.9: Access is logged. The setting accessLogBuckets does this.
                      S3.10: Versions have a lifecycle. The baseline does this.
                      S3.11: Events are sent. spec.events or spec.notifications does
                        this.
                      S3.12: ACLs are off. The baseline does this.
                      S3.13: The bucket has a lifecycle. The baseline does this.
                      S3.14: Versioning is on. The baseline does this.
                      S3.15: Object Lock is on. spec.objectLock does this.
                      S3.17: KMS encrypts the objects. spec.encryption or the setting
                        kmsKeys does this.
                    description: What each control asks for, and what turns it on.
                    type: object
                  met:
                    description: The controls that the confirmed configuration meets.
                    items:
                      type: string
                    type: array
                  unmet:
                    description: The controls that it does not meet.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.existingBucket
          message: 'cannot be changed or removed: make a new order for another bucket'
          rule: '!has(oldSelf.spec.existingBucket) || has(self.spec.existingBucket)
            && self.spec.existingBucket == oldSelf.spec.existingBucket'
        - fieldPath: .spec.existingBucket
          message: 'can be added only as the name in status.bucketName: make a new order
            for another bucket'
          rule: has(oldSelf.spec.existingBucket) || !has(self.spec.existingBucket) ||
            has(oldSelf.status) && has(oldSelf.status.arn) && oldSelf.status.arn.endsWith(':::'
            + self.spec.existingBucket)
    served: true
