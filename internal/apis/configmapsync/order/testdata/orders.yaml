# Good and bad orders, for check and for the API server. "Cases" in docs/testing.md has the format.
base:
  apiVersion: platform.example.com/v1alpha1
  kind: ConfigMapSync
  metadata: {name: sync}
  spec: {sourceNamespace: default, sourceName: app-config, targetNamespaces: [staging]}
cases:
  - {spec: {}}
  - {spec: {retainOnDelete: true, sourceName: ca.example.com}}
  - {spec: {targetNamespaces: []}}
  - {spec: {targetNamespaces: null, targetSelector: {matchLabels: {example.com/team: Check_out.1, empty: ""}}}}
  - {spec: {retainOnDelete: "true"}, fault: spec.retainOnDelete, check: "true or false", server: boolean}

  - {spec: {sourceNamespace: null}, fault: spec.sourceNamespace, check: is missing, server: Required}
  - {spec: {sourceNamespace: a.b}, fault: spec.sourceNamespace, check: &namespace write the name of one namespace, server: *namespace}
  - {spec: {sourceName: null}, fault: spec.sourceName, check: is missing, server: Required}
  - {spec: {sourceName: ""}, fault: spec.sourceName, check: is missing, server: &name write the name of a ConfigMap}
  - {spec: {sourceName: App_Config}, fault: spec.sourceName, check: *name, server: *name}
  - {spec: {sourceName: default/app-config}, fault: spec.sourceName, check: *name, server: *name}
  - {spec: {sourceName: "a..b"}, fault: spec.sourceName, check: *name, server: *name}

  - {spec: {targetNamespaces: null}, fault: spec.targetNamespaces, check: &targets "list the namespaces, or set targetSelector", server: *targets}
  - {spec: {targetNamespaces: [a, "team-*"]}, fault: "spec.targetNamespaces[1]", check: *namespace, server: *namespace}
  - {spec: {targetNamespaces: [""]}, fault: "spec.targetNamespaces[0]", check: *namespace, server: *namespace}
  - {spec: {targetNamespaces: ["a\n"]}, fault: "spec.targetNamespaces[0]", check: *namespace, server: *namespace}
  - {spec: {targetNamespaces: [a, b, a]}, fault: "spec.targetNamespaces[2]", check: listed twice, server: Duplicate}
  - {spec: {targetNamespaces: [a, default]}, fault: spec.targetNamespaces, check: &own "source's own namespace: remove it", server: *own}

  - {spec: {targetSelector: {}}, fault: spec.targetSelector.matchLabels, check: &empty "every namespace: add a label", server: *empty}
  - {spec: {targetSelector: {matchLabels: {}}}, fault: spec.targetSelector.matchLabels, check: *empty, server: *empty}
  - {spec: {targetSelector: {matchLabels: {"a b": c}}}, fault: spec.targetSelector.matchLabels, check: &key write the key of a label, server: *key}
  - {spec: {targetSelector: {matchLabels: {a/b/c: d}}}, fault: spec.targetSelector.matchLabels, check: *key, server: *key}
  - {spec: {targetSelector: {matchLabels: {team: "*"}}}, fault: spec.targetSelector.matchLabels, check: &value write the value of a label, server: *value}
  - {spec: {targetSelector: {matchLabels: {tenant: true}}}, fault: spec.targetSelector.matchLabels, check: quote it, server: string}
  - {spec: {targetSelector: {matchLabels: {a: a, b: b, c: c, d: d, e: e, f: f, g: g, h: h, i: i, j: j, k: k}}}, fault: spec.targetSelector.matchLabels, check: at most 10, server: at most 10}
  - {spec: {targetNamespace: [a]}, fault: "spec.targetNamespace: unknown field"}

  - {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, fault: metadata.name}
  - {metadata: {name: Shop_X}, fault: metadata.name}
  - {metadata: {name: a-}, fault: metadata.name}
  - {metadata: {name: 1.a-b}}
