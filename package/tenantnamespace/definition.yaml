# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: tenantnamespaces.platform.example.com
spec:
  defaultCompositionRef:
    name: tenantnamespace
  group: platform.example.com
  names:
    kind: TenantNamespace
    plural: tenantnamespaces
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.team
      name: TEAM
      type: string
    - jsonPath: .spec.resourceTier
      name: TIER
      type: string
    - jsonPath: .status.onDelete
      name: ON-DELETE
      type: string
    - jsonPath: .status.conditions[?(@.type=="Provisioned")].reason
      name: STATE
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: A TenantNamespace gives a team a namespace of the same name.
        properties:
          spec:
            description: What the team gets.
            properties:
              allowIngressFrom:
                description: Other namespaces whose pods can reach this one's.
                items:
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                  - message: write the name of one namespace
                    rule: self.matches('^[a-z0-9]([a-z0-9-]*[a-z0-9])?$')
                maxItems: 50
                type: array
                x-kubernetes-list-type: set
              costCenter:
                description: 'Who pays: 4 to 6 digits, in quotes. It becomes a label
                  of the namespace.'
                maxLength: 6
                type: string
                x-kubernetes-validations:
                - message: write 4 to 6 digits in quotes
                  rule: self.matches('^[0-9]{4,6}$')
              environment:
                description: A label for the namespace, such as production.
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: use letters, digits and _.-, with a letter or digit at each
                    end
                  rule: self.matches('^[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$')
              resourceTier:
                description: How much the namespace may use. The setting tiers has the
                  numbers.
                enum:
                - small
                - medium
                - large
                type: string
              retainOnDelete:
                default: true
                description: Keeps the namespace and all that is in it when the order
                  is deleted. The team's access ends anyway.
                type: boolean
              takeOver:
                default: false
                description: Agrees to take over a namespace that exists. It must match
                  the setting importable.
                type: boolean
              team:
                description: The team's name. Its group, which is the setting groupPrefix
                  and this name, gets access.
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: use letters, digits and _.-, with a letter or digit at each
                    end
                  rule: self.matches('^[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$')
            required:
            - resourceTier
            - team
            type: object
            x-kubernetes-validations:
            - fieldPath: .retainOnDelete
              message: must be true with takeOver, because a namespace that was there
                first is always kept
              rule: self.retainOnDelete || !self.takeOver
          status:
            description: What the cluster shows.
            properties:
              exceeded:
                description: The resources of which the namespace uses more than its
                  tier allows.
                items:
                  type: string
                type: array
              group:
                description: The group that has access.
                type: string
              imported:
                description: Whether the namespace was there first. It is then always
                  retained.
                type: boolean
              observedGeneration:
                description: The generation of the order that the status is about, whether
                  or not it is provisioned.
                format: int64
                type: integer
              onDelete:
                description: 'What deleting the order would do now: Retain the namespace,
                  or Delete it with all that is in it.'
                enum:
                - Retain
                - Delete
                type: string
              provisionedGeneration:
                description: The generation of the order that is provisioned. It is
                  absent while Provisioned is false.
                format: int64
                type: integer
              quota:
                description: The quota, as Kubernetes counts it.
                properties:
                  hard:
                    additionalProperties:
                      type: string
                    description: What the namespace may use.
                    type: object
                  used:
                    additionalProperties:
                      type: string
                    description: What it uses.
                    type: object
                type: object
              recreated:
                description: Whether someone has deleted the namespace, so that the
                  order had to make an empty one.
                type: boolean
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'metadata.name is the namespace''s name: use up to 63 of a-z, 0-9
            and hyphens, and no dot'
          rule: self.metadata.name.matches('^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$')
        - message: 'metadata.name is reserved: choose a name other than default, crossplane-system
            and kube-*'
          rule: '!(self.metadata.name in [''default'', ''crossplane-system'']) && !self.metadata.name.startsWith(''kube-'')'
        - fieldPath: .spec.retainOnDelete
          message: 'must stay true, because the namespace was taken over: delete the
            order first, and then the namespace'
          rule: self.spec.retainOnDelete || !oldSelf.spec.retainOnDelete || !has(oldSelf.status)
            || !has(oldSelf.status.imported) || !oldSelf.status.imported
    served: true
