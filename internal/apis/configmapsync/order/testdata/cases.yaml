# Good and bad orders, for the function's checks and for the API server's. Each spec is
# merged over {sourceNamespace: default, sourceName: app-config, targetNamespaces: [staging]}.
# A bad one has the field that both must name, and words of the function's fix and of the API server's.
cases:
  - {spec: {}}
  - {spec: {retainOnDelete: true, sourceName: ca.example.com}}
  - {spec: {targetNamespaces: []}}
  - {spec: {targetNamespaces: null, targetSelector: {matchLabels: {example.com/team: Check_out.1, empty: ""}}}}
  - {spec: {retainOnDelete: "true"}, field: spec.retainOnDelete, function: "true or false", server: boolean}

  - {spec: {sourceNamespace: null}, field: spec.sourceNamespace, function: is missing, server: Required}
  - {spec: {sourceNamespace: a.b}, field: spec.sourceNamespace, function: &namespace write the name of one namespace, server: *namespace}
  - {spec: {sourceName: null}, field: spec.sourceName, function: is missing, server: Required}
  - {spec: {sourceName: ""}, field: spec.sourceName, function: is missing, server: &name write the name of a ConfigMap}
  - {spec: {sourceName: App_Config}, field: spec.sourceName, function: *name, server: *name}
  - {spec: {sourceName: default/app-config}, field: spec.sourceName, function: *name, server: *name}
  - {spec: {sourceName: "a..b"}, field: spec.sourceName, function: *name, server: *name}

  - {spec: {targetNamespaces: null}, field: spec.targetNamespaces, function: &targets "list the namespaces, or set targetSelector", server: *targets}
  - {spec: {targetNamespaces: [a, "team-*"]}, field: "spec.targetNamespaces[1]", function: *namespace, server: *namespace}
  - {spec: {targetNamespaces: [""]}, field: "spec.targetNamespaces[0]", function: *namespace, server: *namespace}
  - {spec: {targetNamespaces: ["a\n"]}, field: "spec.targetNamespaces[0]", function: *namespace, server: *namespace}
  - {spec: {targetNamespaces: [a, b, a]}, field: "spec.targetNamespaces[2]", function: listed twice, server: Duplicate}
  - {spec: {targetNamespaces: [a, default]}, field: spec.targetNamespaces, function: &own "source's own namespace: remove it", server: *own}

  - {spec: {targetSelector: {}}, field: spec.targetSelector.matchLabels, function: &empty "every namespace: add a label", server: *empty}
  - {spec: {targetSelector: {matchLabels: {}}}, field: spec.targetSelector.matchLabels, function: *empty, server: *empty}
  - {spec: {targetSelector: {matchLabels: {"a b": c}}}, field: spec.targetSelector.matchLabels, function: &key write the key of a label, server: *key}
  - {spec: {targetSelector: {matchLabels: {a/b/c: d}}}, field: spec.targetSelector.matchLabels, function: *key, server: *key}
  - {spec: {targetSelector: {matchLabels: {team: "*"}}}, field: spec.targetSelector.matchLabels, function: &value write the value of a label, server: *value}
  - {spec: {targetSelector: {matchLabels: {tenant: true}}}, field: spec.targetSelector.matchLabels, function: quote it, server: string}
  - {spec: {targetSelector: {matchLabels: {a: a, b: b, c: c, d: d, e: e, f: f, g: g, h: h, i: i, j: j, k: k}}}, field: spec.targetSelector.matchLabels, function: at most 10, server: at most 10}
