---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: backupschedulesettings.objectbucket.fn.crossplane.io
spec:
  group: objectbucket.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: BackupScheduleSettings
    listKind: BackupScheduleSettingsList
    plural: backupschedulesettings
    singular: backupschedulesettings
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          BackupScheduleSettings are what the platform decides for backups and restores. They are the input
          of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          caBundle:
            description: More certificates to trust for the bucket, in PEM, such as
              that of a MinIO server's private CA.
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
          imagePullSecrets:
            description: Secrets for pulling a Job's images. Each team's namespace
              must have them.
            items:
              type: string
            type: array
          jobImage:
            description: The function's own image, from which a Job copies its program.
              The packages fill it in.
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          memory:
            description: The memory limit of a Job. The default is 512Mi.
            type: string
          metadata:
            type: object
          podAnnotations:
            additionalProperties:
              type: string
            description: Annotations for a Job's pod.
            type: object
          podLabels:
            additionalProperties:
              type: string
            description: Labels for a Job's pod, such as one that keeps a mesh's sidecar
              out.
            type: object
          postgresImages:
            additionalProperties:
              type: string
            description: |-
              By major version, an image with PostgreSQL's clients. A trial restore also needs its server.
              The default has the official images of 14 to 18.
            type: object
          resticImage:
            description: |-
              An image with a static restic of 0.17 or later, and /etc/ssl/certs/ca-certificates.crt.
              The default is restic's own.
            type: string
          runAsUser:
            anyOf:
            - type: integer
            - type: string
            description: The ID of the user of a Job's pod, or Auto if the cluster
              assigns one, as OpenShift does. The default is 65532.
            x-kubernetes-int-or-string: true
          s3Endpoint:
            description: The URL of a private endpoint of S3, for buckets on AWS.
              In it, {region} stands for the bucket's region.
            type: string
          scratch:
            description: The most disk space that a trial restore takes on the node.
              The default is 8Gi.
            type: string
          tenants:
            description: Other rules for some namespaces. Only the first tenant that
              matches applies.
            items:
              description: A BackupScheduleTenant overrides rules for the orders in
                its namespaces.
              properties:
                caBundle:
                  description: More certificates to trust for the bucket, in PEM,
                    such as that of a MinIO server's private CA.
                  type: string
                costCenters:
                  description: If not empty, the only cost centers that are accepted.
                  items:
                    type: string
                  type: array
                imagePullSecrets:
                  description: Secrets for pulling a Job's images. Each team's namespace
                    must have them.
                  items:
                    type: string
                  type: array
                jobImage:
                  description: The function's own image, from which a Job copies its
                    program. The packages fill it in.
                  type: string
                memory:
                  description: The memory limit of a Job. The default is 512Mi.
                  type: string
                namespaces:
                  description: Names of namespaces, in which * and ? are wildcards.
                  items:
                    type: string
                  type: array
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
                postgresImages:
                  additionalProperties:
                    type: string
                  description: |-
                    By major version, an image with PostgreSQL's clients. A trial restore also needs its server.
                    The default has the official images of 14 to 18.
                  type: object
                resticImage:
                  description: |-
                    An image with a static restic of 0.17 or later, and /etc/ssl/certs/ca-certificates.crt.
                    The default is restic's own.
                  type: string
                runAsUser:
                  anyOf:
                  - type: integer
                  - type: string
                  description: The ID of the user of a Job's pod, or Auto if the cluster
                    assigns one, as OpenShift does. The default is 65532.
                  x-kubernetes-int-or-string: true
                s3Endpoint:
                  description: The URL of a private endpoint of S3, for buckets on
                    AWS. In it, {region} stands for the bucket's region.
                  type: string
                scratch:
                  description: The most disk space that a trial restore takes on the
                    node. The default is 8Gi.
                  type: string
                timeoutMinutes:
                  description: A Job that takes longer is ended, and fails. The default
                    is 360.
                  format: int32
                  type: integer
              required:
              - namespaces
              type: object
            type: array
          timeoutMinutes:
            description: A Job that takes longer is ended, and fails. The default
              is 360.
            format: int32
            type: integer
        type: object
    served: true
    storage: true
