# What a team may do in its namespace. To allow more, give a ClusterRole of your own the label below.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenantnamespace-member
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        objectbucket.fn.crossplane.io/aggregate-to-member: "true"
---
# Kubernetes' role edit would also let the team delete its NetworkPolicies.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenantnamespace-workloads
  labels:
    objectbucket.fn.crossplane.io/aggregate-to-member: "true"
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
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenantnamespace-orders
  labels:
    objectbucket.fn.crossplane.io/aggregate-to-member: "true"
rules:
  - apiGroups: [platform.example.com]
    resources: [objectbuckets]
    verbs: [get, list, watch, create, update, patch, delete]
  # These are read-only, because anyone who can write them can bypass the API.
  - apiGroups: [s3.aws.m.upbound.io]
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [protection.crossplane.io]
    resources: [usages]
    verbs: [get, list, watch]
