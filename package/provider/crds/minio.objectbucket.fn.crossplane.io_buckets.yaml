---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: buckets.minio.objectbucket.fn.crossplane.io
spec:
  group: minio.objectbucket.fn.crossplane.io
  names:
    categories:
    - crossplane
    - managed
    kind: Bucket
    listKind: BucketList
    plural: buckets
    singular: bucket
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: SYNCED
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .metadata.annotations.crossplane\.io/external-name
      name: EXTERNAL-NAME
      type: string
    - jsonPath: .status.atProvider.endpoint
      name: ENDPOINT
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          A Bucket is a MinIO bucket with its whole configuration. The bucket's name is
          the annotation crossplane.io/external-name, or else metadata.name.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: BucketSpec is the desired state of a Bucket.
            properties:
              forProvider:
                default: {}
                description: ForProvider says how the bucket must be configured.
                properties:
                  blockAnonymousAccess:
                    description: |-
                      BlockAnonymousAccess removes any bucket policy. If it is false, the policy is
                      left alone.
                    type: boolean
                  forceDestroy:
                    description: |-
                      ForceDestroy deletes the bucket with all its objects and versions. Without
                      it, only an empty bucket is deleted.
                    type: boolean
                  lifecycle:
                    description: Lifecycle has the bucket's expiry rules. Any other
                      rule is removed.
                    items:
                      description: A LifecycleRule expires objects, their old versions,
                        or both.
                      properties:
                        expireAfterDays:
                          description: ExpireAfterDays expires an object this many
                            days after it was written.
                          format: int32
                          minimum: 1
                          type: integer
                        id:
                          description: ID names the rule.
                          maxLength: 255
                          minLength: 1
                          type: string
                        oldVersionsAfterDays:
                          description: |-
                            OldVersionsAfterDays deletes a version this many days after it was replaced.
                            In a rule without expireAfterDays, it also removes delete markers that have no
                            versions left.
                          format: int32
                          minimum: 1
                          type: integer
                        prefix:
                          description: Prefix limits the rule to the objects whose
                            keys start with it.
                          type: string
                      required:
                      - id
                      type: object
                      x-kubernetes-validations:
                      - message: a rule needs expireAfterDays or oldVersionsAfterDays
                        rule: has(self.expireAfterDays) || has(self.oldVersionsAfterDays)
                    maxItems: 1000
                    type: array
                    x-kubernetes-list-type: atomic
                  objectLock:
                    description: |-
                      ObjectLock creates the bucket with Object Lock, and sets its default
                      retention. MinIO turns Object Lock on only when a bucket is created. If it is
                      absent, the lock is left alone.
                    properties:
                      days:
                        description: Days is the length of the protection. A year
                          counts as 365 days.
                        format: int32
                        minimum: 1
                        type: integer
                      mode:
                        description: Mode is Governance, which a special permission
                          can override, or Compliance.
                        enum:
                        - Governance
                        - Compliance
                        type: string
                    required:
                    - days
                    - mode
                    type: object
                  ownerTag:
                    description: |-
                      OwnerTag is a key of tags. A bucket that has this tag with another value
                      belongs to another owner, and is never changed or deleted. A bucket without
                      the tag is adopted.
                    maxLength: 128
                    type: string
                  quotaGi:
                    description: QuotaGi is a hard quota in GiB. If it is absent or
                      0, there is no quota.
                    format: int64
                    maximum: 8589934591
                    minimum: 0
                    type: integer
                  tags:
                    additionalProperties:
                      type: string
                    description: Tags are the bucket's tags. Any other tag is removed.
                    maxProperties: 50
                    type: object
                    x-kubernetes-map-type: atomic
                  versioning:
                    description: |-
                      Versioning is Enabled or Suspended, for every object. If it is absent,
                      versioning is left alone.
                    enum:
                    - Enabled
                    - Suspended
                    type: string
                type: object
                x-kubernetes-validations:
                - message: ownerTag must be a key of tags
                  rule: '!has(self.ownerTag) || (has(self.tags) && self.ownerTag in
                    self.tags)'
              managementPolicies:
                default:
                - '*'
                description: ManagementPolicies lists what the provider may do in
                  MinIO.
                items:
                  description: |-
                    A ManagementAction represents an action that the Crossplane controllers
                    can take on an external resource.
                  enum:
                  - Observe
                  - Create
                  - Update
                  - Delete
                  - LateInitialize
                  - '*'
                  type: string
                type: array
              providerConfigRef:
                default:
                  kind: ClusterProviderConfig
                  name: default
                description: ProviderConfigRef names the ProviderConfig or ClusterProviderConfig
                  to use.
                properties:
                  kind:
                    description: Kind is ClusterProviderConfig, or ProviderConfig
                      for one in this namespace.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Name is the config's name.
                    minLength: 1
                    type: string
                required:
                - kind
                - name
                type: object
            type: object
          status:
            description: BucketStatus is the observed state of a Bucket.
            properties:
              atProvider:
                description: |-
                  AtProvider is what MinIO showed at the last successful read. It has only
                  lostAt if the bucket does not exist.
                properties:
                  arn:
                    description: ARN is the bucket's name in policies.
                    type: string
                  confirmedGeneration:
                    description: |-
                      ConfirmedGeneration is metadata.generation when MinIO was last read and
                      matched the spec. It is absent while MinIO does not match.
                    format: int64
                    type: integer
                  defaultRetention:
                    description: DefaultRetention is the protection that each new
                      version gets.
                    properties:
                      days:
                        description: Days is the length of the protection. A year
                          counts as 365 days.
                        format: int32
                        minimum: 1
                        type: integer
                      mode:
                        description: Mode is Governance, which a special permission
                          can override, or Compliance.
                        enum:
                        - Governance
                        - Compliance
                        type: string
                    required:
                    - days
                    - mode
                    type: object
                  endpoint:
                    description: Endpoint is the URL of the server, from the provider
                      config.
                    type: string
                  hasBucketPolicy:
                    description: |-
                      HasBucketPolicy is true if the bucket has a policy, which is how MinIO allows
                      anonymous access.
                    type: boolean
                  lifecycleRuleIds:
                    description: LifecycleRuleIDs names every lifecycle rule, whoever
                      made it.
                    items:
                      type: string
                    type: array
                  lostAt:
                    description: |-
                      LostAt is when the provider last found the bucket gone, after it had seen it.
                      A bucket that it makes afterwards is empty.
                    type: string
                  objectLockEnabled:
                    description: ObjectLockEnabled is true if the bucket has Object
                      Lock.
                    type: boolean
                  quotaBytes:
                    description: QuotaBytes is the bucket's quota. It is absent if
                      there is none.
                    format: int64
                    type: integer
                  serverRegion:
                    description: ServerRegion is the region of the server, from the
                      provider config.
                    type: string
                  tags:
                    additionalProperties:
                      type: string
                    description: Tags are the bucket's tags.
                    type: object
                  versioning:
                    description: Versioning is Enabled or Suspended. It is absent
                      if it was never enabled.
                    type: string
                type: object
              conditions:
                description: Conditions of the resource.
                items:
                  description: A Condition that may apply to a resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        LastTransitionTime is the last time this condition transitioned from one
                        status to another.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        A Message containing details about this condition's last transition from
                        one status to another, if any.
                      type: string
                    observedGeneration:
                      description: |-
                        ObservedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: A Reason for this condition's last transition from
                        one status to another.
                      type: string
                    status:
                      description: Status of this condition; is it currently True,
                        False, or Unknown?
                      type: string
                    type:
                      description: |-
                        Type of this condition. At most one of each condition type may apply to
                        a resource at any point in time.
                      type: string
                  required:
                  - lastTransitionTime
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastHandledReconcileAt:
                description: |-
                  LastHandledReconcileAt holds the value of the most recent
                  reconcile-requested-at annotation token that the controller has
                  processed. Users can compare this to the annotation to determine
                  whether a reconcile request has been handled.
                type: string
              observedGeneration:
                description: |-
                  ObservedGeneration is the latest metadata.generation
                  which resulted in either a ready state, or stalled due to error
                  it can not recover from without human intervention.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
