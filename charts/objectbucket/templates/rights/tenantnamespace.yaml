{{- include "platform" . }}{{ $p := .Platform }}{{ $api := $p.api.tenantnamespace }}
{{- if $api.isRendered }}
---
# File: deploy/tenantnamespace/rbac.yaml
# What Crossplane needs for TenantNamespaces, beside the rights from its chart.
{{ include "crossplaneRole" (list $api "tenantnamespace-crossplane") }}
rules:
  # Crossplane never deletes these. They go with their namespace, which Kubernetes' garbage collector deletes.
  - apiGroups: [""]
    resources: [namespaces, resourcequotas, limitranges]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings, clusterrolebindings]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [tenantnamespace-member, objectbucket-settings]
    verbs: [bind]
  {{ include "finishesDeletion" (list $p $api) }}
  # A tenant keeps a namespace that has a retained database.
  - apiGroups: [postgresql.cnpg.io]
    resources: [clusters]
    verbs: [get, list, watch]
  # This is for the setting monitoring. A provider's package brings the rights for its own kinds.
  - apiGroups: [monitoring.coreos.com]
    resources: [podmonitors]
    verbs: [get, list, watch, create, update, patch, delete]
---
# File: deploy/tenantnamespace/member.yaml
# What a team may do in its namespace. To allow more, give a ClusterRole of your own the label below.
{{ include "role" (list $api "tenantnamespace-member") }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        objectbucket.fn.crossplane.io/aggregate-to-member: "true"
---
# Kubernetes' role edit would also let the team delete its NetworkPolicies.
{{ include "memberRole" (list $api "tenantnamespace-workloads") }}
rules:
  - apiGroups: [""]
    resources: [pods, services, configmaps, secrets, serviceaccounts, persistentvolumeclaims]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [""]
    resources: [pods/exec, pods/attach, pods/portforward]
    verbs: [get, create]
  - apiGroups: [""]
    resources: [pods/ephemeralcontainers]
    verbs: [patch]
  - apiGroups: [apps]
    resources: [deployments, deployments/scale, replicasets, replicasets/scale, statefulsets, statefulsets/scale]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  # The rest is read-only. With endpoints of its own, a team could send the ingress controller to another's pods.
  - apiGroups: [""]
    resources: [namespaces, resourcequotas, limitranges, endpoints, events, pods/log]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [controllerrevisions, daemonsets]
    verbs: [get, list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [get, list, watch]
  - apiGroups: [monitoring.coreos.com]
    resources: [podmonitors]
    verbs: [get, list, watch]
  - apiGroups: [metrics.k8s.io]
    resources: [pods]
    verbs: [get, list]
---
{{ include "memberRole" (list $api "tenantnamespace-orders") }}
rules:
  {{ include "ordersBuckets" $p }}
{{- end }}
