# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: configmapsyncs.platform.example.com
spec:
  defaultCompositionRef:
    name: configmapsync
  group: platform.example.com
  names:
    kind: ConfigMapSync
    plural: configmapsyncs
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.sourceName
      name: SOURCE
      type: string
    - jsonPath: .status.copies
      name: COPIES
      type: string
    - jsonPath: .status.lastSyncTime
      name: LAST-SYNC
      type: date
    - jsonPath: .status.conditions[?(@.type=="Provisioned")].reason
      name: STATE
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: A ConfigMapSync keeps copies of one ConfigMap in other namespaces.
        properties:
          spec:
            description: What to copy, and where to.
            properties:
              retainOnDelete:
                default: false
                description: Keeps the copies when the order is deleted. They no longer
                  follow the source.
                type: boolean
              sourceName:
                description: The name of the ConfigMap to copy. Each copy has this name
                  too. You cannot change it later.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'write the name of a ConfigMap: lower-case letters, digits,
                    dots and hyphens'
                  rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                - message: 'cannot be changed, because pods use the copies by this name:
                    make a new order for another ConfigMap'
                  rule: self == oldSelf
              sourceNamespace:
                description: The namespace of the ConfigMap to copy.
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: 'write the name of one namespace: lower-case letters, digits
                    and hyphens'
                  rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
              targetNamespaces:
                description: The namespaces that get a copy. A namespace that leaves
                  the list loses its copy.
                items:
                  description: A NamespaceName is the name of a namespace.
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                  - message: 'write the name of one namespace: lower-case letters, digits
                      and hyphens'
                    rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                maxItems: 200
                type: array
                x-kubernetes-list-type: set
              targetSelector:
                description: Selects more namespaces by their labels. It never selects
                  the source's namespace.
                properties:
                  matchLabels:
                    additionalProperties:
                      description: A LabelValue is the value of a label.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: 'write the value of a label: letters, digits and -_.
                          with no wildcard'
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')
                    description: A namespace must have all of these labels.
                    maxProperties: 10
                    type: object
                    x-kubernetes-validations:
                    - message: 'a key is not valid: write the key of a label, such as
                        team or example.com/team'
                      rule: self.all(k, !format.qualifiedName().validate(k).hasValue())
                type: object
                x-kubernetes-validations:
                - fieldPath: .matchLabels
                  message: 'has no label, so it would select every namespace: add a
                    label, or remove targetSelector'
                  rule: has(self.matchLabels) && size(self.matchLabels) > 0
            required:
            - sourceName
            - sourceNamespace
            type: object
            x-kubernetes-validations:
            - fieldPath: .targetNamespaces
              message: 'is missing: list the namespaces, or set targetSelector'
              rule: has(self.targetNamespaces) || has(self.targetSelector)
            - fieldPath: .targetNamespaces
              message: 'has the source''s own namespace: remove it from the list'
              rule: '!has(self.targetNamespaces) || !(self.sourceNamespace in self.targetNamespaces)'
          status:
            description: What the function observes.
            properties:
              copies:
                description: How many targets have a copy that matches, such as 28/30.
                type: string
              lastSyncHash:
                description: A hash of all copies at lastSyncTime. The function uses
                  it to see a change.
                type: string
              lastSyncTime:
                description: When a copy was last seen to be made, changed or removed.
                format: date-time
                type: string
              observedGeneration:
                description: The generation of the order that the status is about, whether
                  or not it is provisioned.
                format: int64
                type: integer
              onDelete:
                description: 'What deleting the order would do now: Retain every copy,
                  or Delete them.'
                enum:
                - Retain
                - Delete
                type: string
              provisionedGeneration:
                description: The generation of the order that is provisioned. It is
                  absent while Provisioned is false.
                format: int64
                type: integer
              skipped:
                description: The targets that get no copy, or whose copy cannot follow
                  the source.
                items:
                  description: A Skip is a target that the order leaves out.
                  properties:
                    namespace:
                      description: The target's name.
                      type: string
                    reason:
                      description: NamespaceMissing, NamespaceTerminating, NameTaken,
                        QuotaFull, CopyImmutable or CopyTerminating.
                      type: string
                  type: object
                type: array
              syncedNamespaces:
                description: The namespaces whose copy is observed to match the source.
                items:
                  type: string
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
