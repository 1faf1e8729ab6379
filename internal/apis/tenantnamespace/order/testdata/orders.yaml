# Good and bad orders, for check and for the API server. "Cases" in docs/testing.md has the format.
base:
  apiVersion: platform.example.com/v1alpha1
  kind: TenantNamespace
  metadata: {name: checkout}
  spec: {team: a, resourceTier: small}
cases:
  - {spec: {}}
  - {spec: {environment: prod, costCenter: "4711", allowIngressFrom: [b], takeOver: true}}
  - {spec: {team: Check_out.1, resourceTier: large, retainOnDelete: false, allowIngressFrom: []}}

  - {spec: {team: null}, fault: "spec.team: is missing"}
  - {spec: {team: ""}, fault: spec.team}
  - {spec: {team: "system:masters"}, fault: spec.team}
  - {spec: {team: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, fault: spec.team}
  - {spec: {resourceTier: null}, fault: "spec.resourceTier: is missing"}
  - {spec: {resourceTier: huge}, fault: spec.resourceTier}
  - {spec: {environment: two words}, fault: spec.environment}
  - {spec: {environment: ""}, fault: spec.environment}
  - {spec: {costCenter: abc}, fault: spec.costCenter}
  - {spec: {costCenter: ""}, fault: spec.costCenter}
  - {spec: {costCenter: 4711}, fault: spec.costCenter, check: quote it}
  - {spec: {allowIngressFrom: ["*"]}, fault: "spec.allowIngressFrom[0]"}
  - {spec: {allowIngressFrom: [a, Shop_X]}, fault: "spec.allowIngressFrom[1]"}
  - {spec: {allowIngressFrom: [b, b]}, fault: "spec.allowIngressFrom[1]"}
  - {spec: {takeOver: true, retainOnDelete: false}, fault: spec.retainOnDelete}
  - {spec: {takeOver: "true"}, fault: spec.takeOver}
  - {spec: {retainOnDelte: false}, fault: "spec.retainOnDelte: unknown field"}

  - {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, fault: metadata.name}
  - {metadata: {name: Shop_X}, fault: metadata.name}
  - {metadata: {name: a-}, fault: metadata.name}
  - {metadata: {name: a.b}, fault: metadata.name}
  - {metadata: {name: default}, fault: metadata.name}
  - {metadata: {name: kube-system}, fault: metadata.name}
  - {metadata: {name: kube-anything}, fault: metadata.name}
  - {metadata: {name: crossplane-system}, fault: metadata.name}
