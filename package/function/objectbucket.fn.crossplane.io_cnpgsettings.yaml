---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: cnpgsettings.objectbucket.fn.crossplane.io
spec:
  group: objectbucket.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: CNPGSettings
    listKind: CNPGSettingsList
    plural: cnpgsettings
    singular: cnpgsettings
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          CNPGSettings are what the platform decides for PostgresDatabases that run in the cluster. They are the
          input of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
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
          environmentConfig:
            description: |-
              The name of an EnvironmentConfig. Its data has the same fields as these
              settings, and overrides them field by field. Orders wait while it is missing.
            type: string
          images:
            additionalProperties:
              type: string
            description: |-
              The major versions that you offer, each with its image. The image's tag must
              start with that version. A new database gets the highest by default.
            type: object
          jobImage:
            description: The function's own image, which the archive's Jobs run. The
              chart and the packages fill it in.
            type: string
          jobs:
            description: For the pods of those Jobs. The servers use caBundle too.
            properties:
              caBundle:
                description: More certificates to trust for the bucket, in PEM, such
                  as that of a MinIO server's private CA.
                type: string
              imagePullSecrets:
                description: Secrets for pulling a Job's images. Each team's namespace
                  must have them.
                items:
                  type: string
                type: array
              memory:
                description: The memory limit of a Job. The default is 512Mi.
                type: string
              podAnnotations:
                additionalProperties:
                  type: string
                description: Annotations for a Job's pod.
                type: object
              podLabels:
                additionalProperties:
                  type: string
                description: Labels for a Job's pod, such as one that keeps a mesh's
                  sidecar out.
                type: object
              runAsUser:
                anyOf:
                - type: integer
                - type: string
                description: The ID of the user of a Job's pod, or Auto if the cluster
                  assigns one, as OpenShift does. The default is 65532.
                x-kubernetes-int-or-string: true
              scratch:
                description: The most disk space that a trial restore takes on the
                  node. The default is 8Gi.
                type: string
              timeoutMinutes:
                description: A Job that takes longer is ended, and fails. The default
                  is 360.
                format: int32
                type: integer
            type: object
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
          operatorNamespace:
            description: The namespace of the CloudNativePG operator, which must reach
              each server. The default is cnpg-system.
            type: string
          recoveryDays:
            description: |-
              For how many days a database can go back to any second, unless its order has recoveryDays. The default is 7.
              If you set it, orders are refused while the cluster lacks the plugin or ObjectBucket.
            format: int32
            type: integer
          sizes:
            additionalProperties:
              description: A CNPGSize is what each server of a database gets.
              properties:
                cpu:
                  anyOf:
                  - type: integer
                  - type: string
                  description: The CPU that it requests.
                  x-kubernetes-int-or-string: true
                memory:
                  description: Its memory, such as 2Gi.
                  type: string
                storageGi:
                  description: Its disk in GiB, unless the order has storageGi.
                  format: int32
                  type: integer
              type: object
            description: |-
              The sizes that you offer, of small, medium and large. The default has all three.
              A field that an entry leaves out keeps its default.
            type: object
          storageClass:
            description: The StorageClass of new databases. The default is the cluster's
              default class.
            type: string
          tenants:
            description: Other rules for some namespaces. Only the first tenant that
              matches applies.
            items:
              description: A CNPGTenant overrides rules for the orders in its namespaces.
              properties:
                costCenters:
                  description: If not empty, the only cost centers that are accepted.
                  items:
                    type: string
                  type: array
                images:
                  additionalProperties:
                    type: string
                  description: |-
                    The major versions that you offer, each with its image. The image's tag must
                    start with that version. A new database gets the highest by default.
                  type: object
                jobImage:
                  description: The function's own image, which the archive's Jobs
                    run. The chart and the packages fill it in.
                  type: string
                jobs:
                  description: For the pods of those Jobs. The servers use caBundle
                    too.
                  properties:
                    caBundle:
                      description: More certificates to trust for the bucket, in PEM,
                        such as that of a MinIO server's private CA.
                      type: string
                    imagePullSecrets:
                      description: Secrets for pulling a Job's images. Each team's
                        namespace must have them.
                      items:
                        type: string
                      type: array
                    memory:
                      description: The memory limit of a Job. The default is 512Mi.
                      type: string
                    podAnnotations:
                      additionalProperties:
                        type: string
                      description: Annotations for a Job's pod.
                      type: object
                    podLabels:
                      additionalProperties:
                        type: string
                      description: Labels for a Job's pod, such as one that keeps
                        a mesh's sidecar out.
                      type: object
                    runAsUser:
                      anyOf:
                      - type: integer
                      - type: string
                      description: The ID of the user of a Job's pod, or Auto if the
                        cluster assigns one, as OpenShift does. The default is 65532.
                      x-kubernetes-int-or-string: true
                    scratch:
                      description: The most disk space that a trial restore takes
                        on the node. The default is 8Gi.
                      type: string
                    timeoutMinutes:
                      description: A Job that takes longer is ended, and fails. The
                        default is 360.
                      format: int32
                      type: integer
                  type: object
                namespaces:
                  description: Names of namespaces, in which * and ? are wildcards.
                  items:
                    type: string
                  type: array
                operatorNamespace:
                  description: The namespace of the CloudNativePG operator, which
                    must reach each server. The default is cnpg-system.
                  type: string
                recoveryDays:
                  description: |-
                    For how many days a database can go back to any second, unless its order has recoveryDays. The default is 7.
                    If you set it, orders are refused while the cluster lacks the plugin or ObjectBucket.
                  format: int32
                  type: integer
                sizes:
                  additionalProperties:
                    description: A CNPGSize is what each server of a database gets.
                    properties:
                      cpu:
                        anyOf:
                        - type: integer
                        - type: string
                        description: The CPU that it requests.
                        x-kubernetes-int-or-string: true
                      memory:
                        description: Its memory, such as 2Gi.
                        type: string
                      storageGi:
                        description: Its disk in GiB, unless the order has storageGi.
                        format: int32
                        type: integer
                    type: object
                  description: |-
                    The sizes that you offer, of small, medium and large. The default has all three.
                    A field that an entry leaves out keeps its default.
                  type: object
                storageClass:
                  description: The StorageClass of new databases. The default is the
                    cluster's default class.
                  type: string
              required:
              - namespaces
              type: object
            type: array
        type: object
    served: true
    storage: true
