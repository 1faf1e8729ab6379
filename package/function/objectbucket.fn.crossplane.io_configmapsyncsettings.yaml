---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: configmapsyncsettings.objectbucket.fn.crossplane.io
spec:
  group: objectbucket.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: ConfigMapSyncSettings
    listKind: ConfigMapSyncSettingsList
    plural: configmapsyncsettings
    singular: configmapsyncsettings
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          ConfigMapSyncSettings are what the platform decides for ConfigMapSyncs. They are the input
          of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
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
          maxRequestMiB:
            description: |-
              The function's --max-recv-message-size, from 4 to 64. It decides how large a
              source and its copies may be. Raise the flag first. The default is 4.
            format: int32
            type: integer
          metadata:
            type: object
        type: object
    served: true
    storage: true
