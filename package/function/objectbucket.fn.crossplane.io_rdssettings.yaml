---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: rdssettings.objectbucket.fn.crossplane.io
spec:
  group: objectbucket.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: RDSSettings
    listKind: RDSSettingsList
    plural: rdssettings
    singular: rdssettings
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          RDSSettings are what the platform decides for PostgresDatabases on Amazon RDS. They are the input
          of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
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
            description: The region of a new database whose order names none. The
              default is eu-central-1.
            type: string
          environmentConfig:
            description: |-
              The name of an EnvironmentConfig. Its data has the same fields as these
              settings, and overrides them field by field. Orders wait while it is missing.
            type: string
          installation:
            description: |-
              Identifies this control plane. With it, a database's name in AWS can be computed
              again after its namespace or the cluster is gone. Keep it unique and unchanged.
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
          networks:
            additionalProperties:
              description: An RDSNetwork is where the databases of one region run.
              properties:
                caBundle:
                  description: The region's certificate bundle from AWS, in PEM. Each
                    order's Secret gets it as DATABASE_CA.
                  type: string
                clientSecurityGroupIds:
                  description: The security groups whose members can reach every database
                    of the region.
                  items:
                    type: string
                  type: array
                subnetIds:
                  description: 'The subnets of new databases: private ones of that
                    VPC, in at least two availability zones.'
                  items:
                    type: string
                  type: array
                vpcId:
                  description: The VPC of new databases.
                  type: string
              required:
              - clientSecurityGroupIds
              - subnetIds
              - vpcId
              type: object
            description: By region, where databases run and who can reach them. An
              order needs the entry of its region.
            type: object
          providerConfigRef:
            description: The credentials for new databases. The default is the ClusterProviderConfig
              aws-platform.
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
          recoveryDays:
            description: For how many days a database can go back to any second, unless
              its order has recoveryDays. The default is 7.
            format: int32
            type: integer
          sizes:
            additionalProperties:
              description: An RDSSize is what a database gets.
              properties:
                instanceClass:
                  description: Its instance class, such as db.m7g.large.
                  type: string
                storageGi:
                  description: Its disk in GiB, unless the order has storageGi. RDS
                    needs at least 20.
                  format: int32
                  type: integer
              type: object
            description: |-
              The sizes that you offer, of small, medium and large. The default has all three.
              A field that an entry leaves out keeps its default.
            type: object
          tenants:
            description: Other rules for some namespaces. Only the first tenant that
              matches applies.
            items:
              description: An RDSTenant overrides rules for the orders in its namespaces.
              properties:
                costCenters:
                  description: If not empty, the only cost centers that are accepted.
                  items:
                    type: string
                  type: array
                defaultRegion:
                  description: The region of a new database whose order names none.
                    The default is eu-central-1.
                  type: string
                namespaces:
                  description: Names of namespaces, in which * and ? are wildcards.
                  items:
                    type: string
                  type: array
                networks:
                  additionalProperties:
                    description: An RDSNetwork is where the databases of one region
                      run.
                    properties:
                      caBundle:
                        description: The region's certificate bundle from AWS, in
                          PEM. Each order's Secret gets it as DATABASE_CA.
                        type: string
                      clientSecurityGroupIds:
                        description: The security groups whose members can reach every
                          database of the region.
                        items:
                          type: string
                        type: array
                      subnetIds:
                        description: 'The subnets of new databases: private ones of
                          that VPC, in at least two availability zones.'
                        items:
                          type: string
                        type: array
                      vpcId:
                        description: The VPC of new databases.
                        type: string
                    required:
                    - clientSecurityGroupIds
                    - subnetIds
                    - vpcId
                    type: object
                  description: By region, where databases run and who can reach them.
                    An order needs the entry of its region.
                  type: object
                providerConfigRef:
                  description: The credentials for new databases. The default is the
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
                recoveryDays:
                  description: For how many days a database can go back to any second,
                    unless its order has recoveryDays. The default is 7.
                  format: int32
                  type: integer
                sizes:
                  additionalProperties:
                    description: An RDSSize is what a database gets.
                    properties:
                      instanceClass:
                        description: Its instance class, such as db.m7g.large.
                        type: string
                      storageGi:
                        description: Its disk in GiB, unless the order has storageGi.
                          RDS needs at least 20.
                        format: int32
                        type: integer
                    type: object
                  description: |-
                    The sizes that you offer, of small, medium and large. The default has all three.
                    A field that an entry leaves out keeps its default.
                  type: object
                versions:
                  description: |-
                    The major versions that you offer. A new database gets the highest by default.
                    The default is 16, 17 and 18.
                  items:
                    format: int32
                    type: integer
                  type: array
              required:
              - namespaces
              type: object
            type: array
          versions:
            description: |-
              The major versions that you offer. A new database gets the highest by default.
              The default is 16, 17 and 18.
            items:
              format: int32
              type: integer
            type: array
        type: object
    served: true
    storage: true
