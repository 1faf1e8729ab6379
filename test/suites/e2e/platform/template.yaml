# What a platform runs before it moves: a small XRD and a go-templating Composition.
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-go-templating
spec:
  package: xpkg.crossplane.io/crossplane-contrib/function-go-templating:v0.13.3
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: template
spec:
  activate: [buckets.s3.aws.m.upbound.io]
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: objectbuckets.platform.example.com
spec:
  group: platform.example.com
  names: {kind: ObjectBucket, plural: objectbuckets}
  scope: Namespaced
  versions:
    - name: v1alpha1
      referenceable: true
      served: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [costCenter]
              properties:
                costCenter: {type: string}
                region: {type: string, default: eu-central-1}
                retainOnDelete: {type: boolean, default: false}
            status:
              type: object
              properties:
                arn: {type: string}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: objectbucket-aws
spec:
  compositeTypeRef: {apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket}
  mode: Pipeline
  pipeline:
    - step: template
      functionRef: {name: function-go-templating}
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{ $order := getCompositeResource . }}
            {{ $arn := dig "observed" "resources" "bucket" "resource" "status" "atProvider" "arn" "" . }}
            apiVersion: s3.aws.m.upbound.io/v1beta1
            kind: Bucket
            metadata:
              annotations:
                {{ setResourceNameAnnotation "bucket" }}
                gotemplating.fn.crossplane.io/ready: "{{ ternary "False" "True" (empty $arn) }}"
            spec:
              providerConfigRef: {kind: ClusterProviderConfig, name: aws-platform}
              forProvider:
                region: {{ $order.spec.region }}
                tags: {managed-by: crossplane, cost-center: "{{ $order.spec.costCenter }}"}
              {{ if $order.spec.retainOnDelete }}
              managementPolicies: [Observe, Create, Update, LateInitialize]
              {{ end }}
            ---
            apiVersion: {{ $order.apiVersion }}
            kind: {{ $order.kind }}
            status: {arn: "{{ $arn }}"}
