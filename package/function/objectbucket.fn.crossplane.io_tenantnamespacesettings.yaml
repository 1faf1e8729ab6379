---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: tenantnamespacesettings.objectbucket.fn.crossplane.io
spec:
  group: objectbucket.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: TenantNamespaceSettings
    listKind: TenantNamespaceSettingsList
    plural: tenantnamespacesettings
    singular: tenantnamespacesettings
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          TenantNamespaceSettings are what the platform decides for TenantNamespaces. They are the input
          of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
        properties:
          accounts:
            additionalProperties:
              description: A TeamAccount is a team's own AWS account.
              properties:
                roleArn:
                  description: The role there that the provider assumes.
                  type: string
              required:
              - roleArn
              type: object
            description: By team, an AWS account of its own. Each of its tenants gets
              the ProviderConfig default.
            type: object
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
          environmentConfig:
            description: |-
              The name of an EnvironmentConfig. Its data has the same fields as these
              settings, and overrides them field by field. Orders wait while it is missing.
            type: string
          groupPrefix:
            description: What comes before the team's name in the name of its group,
              such as "oidc:".
            type: string
          importable:
            description: The existing namespaces that an order may take over, in which
              * and ? are wildcards.
            items:
              type: string
            type: array
          ingressNamespaces:
            description: |-
              The namespaces whose pods can reach every tenant: those of monitoring, of the
              ingress controller and of operators. The default is monitoring.
            items:
              type: string
            type: array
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
          monitoring:
            description: Gives each tenant a PodMonitor. It needs the Prometheus Operator.
            properties:
              labels:
                additionalProperties:
                  type: string
                description: The PodMonitor's labels, by which your Prometheus selects
                  it.
                type: object
              port:
                description: The name of the container port that is scraped. The default
                  is metrics.
                type: string
            type: object
          podIdentity:
            description: Gives each service account that an ObjectBucket grants a
              PodIdentityAssociation.
            properties:
              clusterArn:
                description: The ARN of the EKS cluster in which the applications
                  run.
                type: string
              providerConfigRef:
                description: |-
                  The credentials that make the associations. The default is the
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
              roleArn:
                description: The ARN of the role.
                type: string
            required:
            - clusterArn
            - roleArn
            type: object
          podSecurity:
            description: The Pod Security level that is enforced. The default is restricted.
            enum:
            - restricted
            - baseline
            - privileged
            type: string
          tenants:
            description: Other rules for some namespaces. Only the first tenant that
              matches applies.
            items:
              description: A TenantNamespaceTenant overrides rules for the orders
                that have the names of its namespaces.
              properties:
                accounts:
                  additionalProperties:
                    description: A TeamAccount is a team's own AWS account.
                    properties:
                      roleArn:
                        description: The role there that the provider assumes.
                        type: string
                    required:
                    - roleArn
                    type: object
                  description: By team, an AWS account of its own. Each of its tenants
                    gets the ProviderConfig default.
                  type: object
                costCenters:
                  description: If not empty, the only cost centers that are accepted.
                  items:
                    type: string
                  type: array
                groupPrefix:
                  description: What comes before the team's name in the name of its
                    group, such as "oidc:".
                  type: string
                importable:
                  description: The existing namespaces that an order may take over,
                    in which * and ? are wildcards.
                  items:
                    type: string
                  type: array
                ingressNamespaces:
                  description: |-
                    The namespaces whose pods can reach every tenant: those of monitoring, of the
                    ingress controller and of operators. The default is monitoring.
                  items:
                    type: string
                  type: array
                monitoring:
                  description: Gives each tenant a PodMonitor. It needs the Prometheus
                    Operator.
                  properties:
                    labels:
                      additionalProperties:
                        type: string
                      description: The PodMonitor's labels, by which your Prometheus
                        selects it.
                      type: object
                    port:
                      description: The name of the container port that is scraped.
                        The default is metrics.
                      type: string
                  type: object
                namespaces:
                  description: Names of namespaces, in which * and ? are wildcards.
                  items:
                    type: string
                  type: array
                podIdentity:
                  description: Gives each service account that an ObjectBucket grants
                    a PodIdentityAssociation.
                  properties:
                    clusterArn:
                      description: The ARN of the EKS cluster in which the applications
                        run.
                      type: string
                    providerConfigRef:
                      description: |-
                        The credentials that make the associations. The default is the
                        ClusterProviderConfig aws-platform.
                      properties:
                        kind:
                          description: ClusterProviderConfig, or ProviderConfig for
                            one in the order's namespace.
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
                    roleArn:
                      description: The ARN of the role.
                      type: string
                  required:
                  - clusterArn
                  - roleArn
                  type: object
                podSecurity:
                  description: The Pod Security level that is enforced. The default
                    is restricted.
                  enum:
                  - restricted
                  - baseline
                  - privileged
                  type: string
                tiers:
                  description: What each resourceTier allows. A field that you leave
                    out keeps its default.
                  properties:
                    large:
                      description: The tier large.
                      properties:
                        containerCpu:
                          anyOf:
                          - type: integer
                          - type: string
                          description: The CPU request of a container that has none.
                          x-kubernetes-int-or-string: true
                        containerMemory:
                          description: The memory request of a container that has
                            none.
                          type: string
                        containerMemoryLimit:
                          description: The memory limit of a container that has none.
                          type: string
                        cpu:
                          anyOf:
                          - type: integer
                          - type: string
                          description: The CPU that all pods together may request.
                          x-kubernetes-int-or-string: true
                        loadBalancers:
                          description: The number of Services of the type LoadBalancer.
                          format: int32
                          type: integer
                        memory:
                          description: The memory that all pods together may request,
                            such as 8Gi.
                          type: string
                        memoryLimit:
                          description: The sum of all pods' memory limits.
                          type: string
                        orders:
                          description: The number of orders of each kind.
                          format: int32
                          type: integer
                        pods:
                          description: The number of pods.
                          format: int32
                          type: integer
                        storage:
                          description: The size of all PersistentVolumeClaims together.
                          type: string
                        volumes:
                          description: The number of PersistentVolumeClaims.
                          format: int32
                          type: integer
                      type: object
                    medium:
                      description: The tier medium.
                      properties:
                        containerCpu:
                          anyOf:
                          - type: integer
                          - type: string
                          description: The CPU request of a container that has none.
                          x-kubernetes-int-or-string: true
                        containerMemory:
                          description: The memory request of a container that has
                            none.
                          type: string
                        containerMemoryLimit:
                          description: The memory limit of a container that has none.
                          type: string
                        cpu:
                          anyOf:
                          - type: integer
                          - type: string
                          description: The CPU that all pods together may request.
                          x-kubernetes-int-or-string: true
                        loadBalancers:
                          description: The number of Services of the type LoadBalancer.
                          format: int32
                          type: integer
                        memory:
                          description: The memory that all pods together may request,
                            such as 8Gi.
                          type: string
                        memoryLimit:
                          description: The sum of all pods' memory limits.
                          type: string
                        orders:
                          description: The number of orders of each kind.
                          format: int32
                          type: integer
                        pods:
                          description: The number of pods.
                          format: int32
                          type: integer
                        storage:
                          description: The size of all PersistentVolumeClaims together.
                          type: string
                        volumes:
                          description: The number of PersistentVolumeClaims.
                          format: int32
                          type: integer
                      type: object
                    small:
                      description: The tier small.
                      properties:
                        containerCpu:
                          anyOf:
                          - type: integer
                          - type: string
                          description: The CPU request of a container that has none.
                          x-kubernetes-int-or-string: true
                        containerMemory:
                          description: The memory request of a container that has
                            none.
                          type: string
                        containerMemoryLimit:
                          description: The memory limit of a container that has none.
                          type: string
                        cpu:
                          anyOf:
                          - type: integer
                          - type: string
                          description: The CPU that all pods together may request.
                          x-kubernetes-int-or-string: true
                        loadBalancers:
                          description: The number of Services of the type LoadBalancer.
                          format: int32
                          type: integer
                        memory:
                          description: The memory that all pods together may request,
                            such as 8Gi.
                          type: string
                        memoryLimit:
                          description: The sum of all pods' memory limits.
                          type: string
                        orders:
                          description: The number of orders of each kind.
                          format: int32
                          type: integer
                        pods:
                          description: The number of pods.
                          format: int32
                          type: integer
                        storage:
                          description: The size of all PersistentVolumeClaims together.
                          type: string
                        volumes:
                          description: The number of PersistentVolumeClaims.
                          format: int32
                          type: integer
                      type: object
                  type: object
              required:
              - namespaces
              type: object
            type: array
          tiers:
            description: What each resourceTier allows. A field that you leave out
              keeps its default.
            properties:
              large:
                description: The tier large.
                properties:
                  containerCpu:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU request of a container that has none.
                    x-kubernetes-int-or-string: true
                  containerMemory:
                    description: The memory request of a container that has none.
                    type: string
                  containerMemoryLimit:
                    description: The memory limit of a container that has none.
                    type: string
                  cpu:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU that all pods together may request.
                    x-kubernetes-int-or-string: true
                  loadBalancers:
                    description: The number of Services of the type LoadBalancer.
                    format: int32
                    type: integer
                  memory:
                    description: The memory that all pods together may request, such
                      as 8Gi.
                    type: string
                  memoryLimit:
                    description: The sum of all pods' memory limits.
                    type: string
                  orders:
                    description: The number of orders of each kind.
                    format: int32
                    type: integer
                  pods:
                    description: The number of pods.
                    format: int32
                    type: integer
                  storage:
                    description: The size of all PersistentVolumeClaims together.
                    type: string
                  volumes:
                    description: The number of PersistentVolumeClaims.
                    format: int32
                    type: integer
                type: object
              medium:
                description: The tier medium.
                properties:
                  containerCpu:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU request of a container that has none.
                    x-kubernetes-int-or-string: true
                  containerMemory:
                    description: The memory request of a container that has none.
                    type: string
                  containerMemoryLimit:
                    description: The memory limit of a container that has none.
                    type: string
                  cpu:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU that all pods together may request.
                    x-kubernetes-int-or-string: true
                  loadBalancers:
                    description: The number of Services of the type LoadBalancer.
                    format: int32
                    type: integer
                  memory:
                    description: The memory that all pods together may request, such
                      as 8Gi.
                    type: string
                  memoryLimit:
                    description: The sum of all pods' memory limits.
                    type: string
                  orders:
                    description: The number of orders of each kind.
                    format: int32
                    type: integer
                  pods:
                    description: The number of pods.
                    format: int32
                    type: integer
                  storage:
                    description: The size of all PersistentVolumeClaims together.
                    type: string
                  volumes:
                    description: The number of PersistentVolumeClaims.
                    format: int32
                    type: integer
                type: object
              small:
                description: The tier small.
                properties:
                  containerCpu:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU request of a container that has none.
                    x-kubernetes-int-or-string: true
                  containerMemory:
                    description: The memory request of a container that has none.
                    type: string
                  containerMemoryLimit:
                    description: The memory limit of a container that has none.
                    type: string
                  cpu:
                    anyOf:
                    - type: integer
                    - type: string
                    description: The CPU that all pods together may request.
                    x-kubernetes-int-or-string: true
                  loadBalancers:
                    description: The number of Services of the type LoadBalancer.
                    format: int32
                    type: integer
                  memory:
                    description: The memory that all pods together may request, such
                      as 8Gi.
                    type: string
                  memoryLimit:
                    description: The sum of all pods' memory limits.
                    type: string
                  orders:
                    description: The number of orders of each kind.
                    format: int32
                    type: integer
                  pods:
                    description: The number of pods.
                    format: int32
                    type: integer
                  storage:
                    description: The size of all PersistentVolumeClaims together.
                    type: string
                  volumes:
                    description: The number of PersistentVolumeClaims.
                    format: int32
                    type: integer
                type: object
            type: object
        type: object
    served: true
    storage: true
