---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: providerconfigs.minio.objectbucket.fn.crossplane.io
spec:
  group: minio.objectbucket.fn.crossplane.io
  names:
    categories:
    - crossplane
    - provider
    kind: ProviderConfig
    listKind: ProviderConfigList
    plural: providerconfigs
    singular: providerconfig
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.endpoint
      name: ENDPOINT
      type: string
    - jsonPath: .spec.secretRef.name
      name: SECRET
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A ProviderConfig connects the Buckets and Users of its namespace
          to a MinIO server.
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
            description: ProviderConfigSpec says where MinIO is, and how to sign in.
            properties:
              caBundle:
                description: |-
                  CABundle has PEM certificates. When it is set, they are trusted instead of
                  the system's roots.
                type: string
              endpoint:
                description: Endpoint is the URL of MinIO's S3 API, such as https://minio.example.com:9000.
                maxLength: 300
                type: string
                x-kubernetes-validations:
                - message: must be http://host[:port] or https://host[:port], with
                    no path and no slash at the end, such as https://minio.example.com:9000
                  rule: self.matches('^https?://([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?|[[][0-9A-Fa-f:.]+[]])(:[0-9]{1,5})?$')
              region:
                default: us-east-1
                description: Region is the server's region. Requests are signed for
                  it.
                pattern: ^[A-Za-z0-9_-]{1,63}$
                type: string
              secretRef:
                description: SecretRef names a Secret in this namespace with the keys
                  accessKey and secretKey.
                properties:
                  name:
                    description: Name is the Secret's name.
                    minLength: 1
                    type: string
                required:
                - name
                type: object
            required:
            - endpoint
            - secretRef
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
