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
            description: More certificates that restic trusts, in PEM, such as that
              of a MinIO server's private CA.
            type: string
          costCenterPattern:
            description: |-
              A regular expression that a whole cost center must match. The default is 4 to
              6 digits. Only the step's input can set it, and the XRD must agree.
            type: string
          environmentConfig:
            description: |-
              The name of an EnvironmentConfig. Its data has the same fields as these
              settings, and overrides them field by field. Orders wait while it is missing.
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
          postgresImages:
            additionalProperties:
              type: string
            description: |-
              By major version, an image with PostgreSQL's client programs and a shell.
              The default has the official images of 14 to 18.
            type: object
          resticImage:
            description: |-
              An image with a static restic of 0.17 or later, a shell, and /etc/ssl/certs/ca-certificates.crt.
              The default is restic's own.
            type: string
          timeoutMinutes:
            description: A backup or a restore that takes longer is ended, and fails.
              The default is 360.
            format: int32
            type: integer
        type: object
    served: true
    storage: true
