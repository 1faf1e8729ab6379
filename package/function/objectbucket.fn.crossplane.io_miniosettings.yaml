---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: miniosettings.objectbucket.fn.crossplane.io
spec:
  group: objectbucket.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: MinIOSettings
    listKind: MinIOSettingsList
    plural: miniosettings
    singular: miniosettings
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          MinIOSettings are what the platform decides for ObjectBuckets on MinIO. They are the input
          of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
        properties:
          allow:
            description: Permissions for the options that carry a risk.
            properties:
              complianceLock:
                description: Orders may use Object Lock in Compliance mode.
                type: boolean
              forceDestroy:
                description: Orders may set forceDestroy.
                type: boolean
            type: object
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          baseline:
            description: Hardened, the default, or None, which sets only what an order
              asks for.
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
          metadata:
            type: object
          namePrefix:
            description: The first part of every new bucket's name.
            type: string
          providerConfigRef:
            description: |-
              The server and the credentials for new buckets. The default is the
              ClusterProviderConfig minio-platform.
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
          quotaGi:
            description: How many GiB each bucket may hold, old versions included.
              The default, 0, is no limit.
            format: int32
            type: integer
          rebindProviderConfig:
            description: Lets existing buckets follow a changed providerConfigRef.
              It must lead to the same server.
            type: boolean
          regions:
            description: |-
              The regions that a new order may name. On MinIO a region is only a label.
              The default is eu-central-1 and eu-west-1.
            items:
              type: string
            type: array
          tags:
            additionalProperties:
              type: string
            description: Tags for every bucket. Orders cannot use these keys.
            type: object
          tenants:
            description: Other rules for some namespaces. Only the first tenant that
              matches applies.
            items:
              description: A MinIOTenant overrides rules for the orders in its namespaces.
              properties:
                allow:
                  description: Permissions for the options that carry a risk.
                  properties:
                    complianceLock:
                      description: Orders may use Object Lock in Compliance mode.
                      type: boolean
                    forceDestroy:
                      description: Orders may set forceDestroy.
                      type: boolean
                  type: object
                baseline:
                  description: Hardened, the default, or None, which sets only what
                    an order asks for.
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
                keepOldVersionsDays:
                  description: |-
                    How many days a hardened bucket keeps replaced and deleted objects. An order
                    can override it. The default is 30.
                  format: int32
                  type: integer
                namePrefix:
                  description: The first part of every new bucket's name.
                  type: string
                namespaces:
                  description: Names of namespaces, in which * and ? are wildcards.
                  items:
                    type: string
                  type: array
                providerConfigRef:
                  description: |-
                    The server and the credentials for new buckets. The default is the
                    ClusterProviderConfig minio-platform.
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
                quotaGi:
                  description: How many GiB each bucket may hold, old versions included.
                    The default, 0, is no limit.
                  format: int32
                  type: integer
                rebindProviderConfig:
                  description: Lets existing buckets follow a changed providerConfigRef.
                    It must lead to the same server.
                  type: boolean
                regions:
                  description: |-
                    The regions that a new order may name. On MinIO a region is only a label.
                    The default is eu-central-1 and eu-west-1.
                  items:
                    type: string
                  type: array
                tags:
                  additionalProperties:
                    type: string
                  description: Tags for every bucket. Orders cannot use these keys.
                  type: object
              required:
              - namespaces
              type: object
            type: array
        type: object
    served: true
    storage: true
