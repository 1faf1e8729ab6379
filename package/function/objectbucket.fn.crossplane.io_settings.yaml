---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: settings.objectbucket.fn.crossplane.io
spec:
  group: objectbucket.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: Settings
    listKind: SettingsList
    plural: settings
    singular: settings
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          Settings are what the platform decides for ObjectBuckets. They are the input of a
          pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
        properties:
          accessLogBuckets:
            additionalProperties:
              type: string
            description: By region, the bucket that receives the access logs of hardened
              buckets.
            type: object
          allow:
            description: Permissions for the options that carry a risk.
            properties:
              complianceLock:
                description: Orders may use Object Lock in Compliance mode.
                type: boolean
              forceDestroy:
                description: Orders may set forceDestroy.
                type: boolean
              otherNamespaces:
                description: Orders may give access to service accounts of other namespaces.
                type: boolean
            type: object
          allowedKmsKeys:
            description: The ARNs of the keys that an order may choose, in which *
              and ? are wildcards.
            items:
              type: string
            type: array
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          baseline:
            description: Hardened, the default, or None, which composes only what
              an order asks for.
            enum:
            - Hardened
            - None
            type: string
          costCenterPattern:
            description: |-
              A regular expression that a whole cost center must match. The default is 4 to
              6 digits. Only the step's input can set it, and the XRD must agree.
            type: string
          costCenters:
            description: If not empty, the only cost centers that are accepted.
            items:
              type: string
            type: array
          defaultRegion:
            description: The XRD's default region, for an order that no API server
              has seen. Only the step's input can set it.
            type: string
          environmentConfig:
            description: |-
              The name of an EnvironmentConfig. Its data has the same fields as these
              settings, and overrides them field by field. Orders wait while it is missing.
            type: string
          importable:
            description: |-
              The names that an order may give as existingBucket, in which * and ?
              are wildcards.
            items:
              type: string
            type: array
          installation:
            description: |-
              Identifies this control plane. With it, a bucket's name can be computed
              again after its order or the cluster is gone. Keep it unique and unchanged.
            type: string
          inventoryBuckets:
            additionalProperties:
              type: string
            description: By region, the bucket that receives the inventories that
              orders ask for.
            type: object
          keepOldVersionsDays:
            description: |-
              How many days a hardened bucket keeps replaced and deleted objects. An order
              can override it. The default is 30.
            format: int32
            type: integer
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          kmsKeys:
            additionalProperties:
              type: string
            description: By region, the ARN of the KMS key that encrypts hardened
              buckets.
            type: object
          metadata:
            type: object
          namePrefix:
            description: The first part of every new bucket's name.
            type: string
          podIdentity:
            description: The EKS Pod Identity role through which service accounts
              get access.
            properties:
              clusterArn:
                description: The ARN of the EKS cluster in which the applications
                  run.
                type: string
              roleArn:
                description: The ARN of the role.
                type: string
            required:
            - clusterArn
            - roleArn
            type: object
          policies:
            additionalProperties:
              items:
                description: |-
                  A Statement is one statement of a bucket policy, as IAM writes it. In it,
                  $(bucketArn) stands for the bucket.
                properties:
                  Action:
                    description: The actions that the statement covers.
                    x-kubernetes-preserve-unknown-fields: true
                  Condition:
                    description: The values of each condition key, by operator.
                    x-kubernetes-preserve-unknown-fields: true
                  Effect:
                    description: Allow or Deny.
                    enum:
                    - Allow
                    - Deny
                    type: string
                  NotAction:
                    description: The actions that it does not cover, instead of Action.
                    x-kubernetes-preserve-unknown-fields: true
                  NotResource:
                    description: The resources that it does not cover, instead of
                      Resource.
                    x-kubernetes-preserve-unknown-fields: true
                  Principal:
                    description: '"*", or an object with the keys AWS and Service.'
                    x-kubernetes-preserve-unknown-fields: true
                  Resource:
                    description: $(bucketArn), or keys under $(bucketArn)/.
                    x-kubernetes-preserve-unknown-fields: true
                  Sid:
                    description: Letters and digits that start the statement's ID
                      in the policy.
                    type: string
                required:
                - Effect
                - Principal
                type: object
              type: array
            description: By name, the reviewed statements that an order may add to
              its bucket's policy.
            type: object
          providerConfigRef:
            description: |-
              The credentials for new buckets. The default is the
              ClusterProviderConfig aws-platform.
            properties:
              kind:
                description: ClusterProviderConfig, or ProviderConfig for one in the
                  order's namespace.
                enum:
                - ClusterProviderConfig
                - ProviderConfig
                type: string
              name:
                description: The name of that object.
                type: string
            required:
            - kind
            - name
            type: object
          rebindProviderConfig:
            description: Lets existing buckets follow a changed providerConfigRef.
            type: boolean
          regions:
            description: |-
              The regions in which new buckets and replicas may be made. The default
              is eu-central-1 and eu-west-1.
            items:
              type: string
            type: array
          replicationRoleArn:
            description: The role that S3 assumes to replicate objects.
            type: string
          replicationTargets:
            description: |-
              The ARNs of the existing buckets that an order may copy objects to, in which
              * and ? are wildcards.
            items:
              type: string
            type: array
          tags:
            additionalProperties:
              type: string
            description: Tags for every bucket. Orders cannot use these keys.
            type: object
          takeOver:
            description: |-
              Lets this API replace the configuration of buckets that an earlier
              Composition made.
            type: boolean
          tenants:
            description: Other rules for some namespaces. Only the first tenant that
              matches applies.
            items:
              description: A Tenant overrides rules for the orders in its namespaces.
              properties:
                accessLogBuckets:
                  additionalProperties:
                    type: string
                  description: By region, the bucket that receives the access logs
                    of hardened buckets.
                  type: object
                allow:
                  description: Permissions for the options that carry a risk.
                  properties:
                    complianceLock:
                      description: Orders may use Object Lock in Compliance mode.
                      type: boolean
                    forceDestroy:
                      description: Orders may set forceDestroy.
                      type: boolean
                    otherNamespaces:
                      description: Orders may give access to service accounts of other
                        namespaces.
                      type: boolean
                  type: object
                allowedKmsKeys:
                  description: The ARNs of the keys that an order may choose, in which
                    * and ? are wildcards.
                  items:
                    type: string
                  type: array
                baseline:
                  description: Hardened, the default, or None, which composes only
                    what an order asks for.
                  enum:
                  - Hardened
                  - None
                  type: string
                costCenters:
                  description: If not empty, the only cost centers that are accepted.
                  items:
                    type: string
                  type: array
                importable:
                  description: |-
                    The names that an order may give as existingBucket, in which * and ?
                    are wildcards.
                  items:
                    type: string
                  type: array
                inventoryBuckets:
                  additionalProperties:
                    type: string
                  description: By region, the bucket that receives the inventories
                    that orders ask for.
                  type: object
                keepOldVersionsDays:
                  description: |-
                    How many days a hardened bucket keeps replaced and deleted objects. An order
                    can override it. The default is 30.
                  format: int32
                  type: integer
                kmsKeys:
                  additionalProperties:
                    type: string
                  description: By region, the ARN of the KMS key that encrypts hardened
                    buckets.
                  type: object
                namePrefix:
                  description: The first part of every new bucket's name.
                  type: string
                namespaces:
                  description: Names of namespaces, in which * and ? are wildcards.
                  items:
                    type: string
                  type: array
                podIdentity:
                  description: The EKS Pod Identity role through which service accounts
                    get access.
                  properties:
                    clusterArn:
                      description: The ARN of the EKS cluster in which the applications
                        run.
                      type: string
                    roleArn:
                      description: The ARN of the role.
                      type: string
                  required:
                  - clusterArn
                  - roleArn
                  type: object
                policies:
                  additionalProperties:
                    items:
                      description: |-
                        A Statement is one statement of a bucket policy, as IAM writes it. In it,
                        $(bucketArn) stands for the bucket.
                      properties:
                        Action:
                          description: The actions that the statement covers.
                          x-kubernetes-preserve-unknown-fields: true
                        Condition:
                          description: The values of each condition key, by operator.
                          x-kubernetes-preserve-unknown-fields: true
                        Effect:
                          description: Allow or Deny.
                          enum:
                          - Allow
                          - Deny
                          type: string
                        NotAction:
                          description: The actions that it does not cover, instead
                            of Action.
                          x-kubernetes-preserve-unknown-fields: true
                        NotResource:
                          description: The resources that it does not cover, instead
                            of Resource.
                          x-kubernetes-preserve-unknown-fields: true
                        Principal:
                          description: '"*", or an object with the keys AWS and Service.'
                          x-kubernetes-preserve-unknown-fields: true
                        Resource:
                          description: $(bucketArn), or keys under $(bucketArn)/.
                          x-kubernetes-preserve-unknown-fields: true
                        Sid:
                          description: Letters and digits that start the statement's
                            ID in the policy.
                          type: string
                      required:
                      - Effect
                      - Principal
                      type: object
                    type: array
                  description: By name, the reviewed statements that an order may
                    add to its bucket's policy.
                  type: object
                providerConfigRef:
                  description: |-
                    The credentials for new buckets. The default is the
                    ClusterProviderConfig aws-platform.
                  properties:
                    kind:
                      description: ClusterProviderConfig, or ProviderConfig for one
                        in the order's namespace.
                      enum:
                      - ClusterProviderConfig
                      - ProviderConfig
                      type: string
                    name:
                      description: The name of that object.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                rebindProviderConfig:
                  description: Lets existing buckets follow a changed providerConfigRef.
                  type: boolean
                regions:
                  description: |-
                    The regions in which new buckets and replicas may be made. The default
                    is eu-central-1 and eu-west-1.
                  items:
                    type: string
                  type: array
                replicationRoleArn:
                  description: The role that S3 assumes to replicate objects.
                  type: string
                replicationTargets:
                  description: |-
                    The ARNs of the existing buckets that an order may copy objects to, in which
                    * and ? are wildcards.
                  items:
                    type: string
                  type: array
                tags:
                  additionalProperties:
                    type: string
                  description: Tags for every bucket. Orders cannot use these keys.
                  type: object
                takeOver:
                  description: |-
                    Lets this API replace the configuration of buckets that an earlier
                    Composition made.
                  type: boolean
                trustedAccounts:
                  description: The AWS accounts that an order may let in, notify or
                    copy objects to.
                  items:
                    type: string
                  type: array
                trustedOrganizations:
                  description: The organizations, or paths of units, within which
                    an order may name an organizationPath.
                  items:
                    type: string
                  type: array
              required:
              - namespaces
              type: object
            type: array
          trustedAccounts:
            description: The AWS accounts that an order may let in, notify or copy
              objects to.
            items:
              type: string
            type: array
          trustedOrganizations:
            description: The organizations, or paths of units, within which an order
              may name an organizationPath.
            items:
              type: string
            type: array
        type: object
    served: true
    storage: true
