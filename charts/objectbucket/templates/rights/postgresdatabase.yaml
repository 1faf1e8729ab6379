{{- include "platform" . }}{{ $p := .Platform }}{{ $api := $p.api.postgresdatabase }}
{{- if $api.isRendered }}
---
# File: deploy/postgresdatabase/rbac.yaml
# What Crossplane needs for PostgresDatabases. Its chart already lets it write Secrets
# and Usages, and a provider's package brings the rights for its own kinds.
{{ include "crossplaneRole" (list $api "postgresdatabase-crossplane") }}
rules:
  # The Namespace is the second owner that retains a database.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # A restore's Job stays with its order, also when BackupSchedule is removed.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, update, patch, delete]
  # A database has a superuser's password only while a schedule's CronJob needs it.
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [get, list, watch]
  {{ include "finishesDeletion" (list $p $api) }}
{{- if $p.backend.cnpg }}
---
# File: deploy/postgresdatabase/rbac-cnpg.yaml
# What Crossplane needs for databases that run in the cluster.
{{ include "crossplaneRole" (list $api "postgresdatabase-cnpg-crossplane") }}
rules:
  # Crossplane never deletes these, so no Composition can make it delete a database.
  # Kubernetes' garbage collector deletes them with their last owner.
  - apiGroups: [postgresql.cnpg.io]
    resources: [clusters]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch]
  # These make up a database's archive. Its bucket is an order, for which Crossplane has the rights.
  - apiGroups: [barmancloud.cnpg.io, postgresql.cnpg.io]
    resources: [objectstores, scheduledbackups]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create]
  # The function refuses what the quota or the disk has no room for, and says why a server does not start.
  - apiGroups: [""]
    resources: [pods, persistentvolumeclaims, resourcequotas]
    verbs: [get, list, watch]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get, list, watch]
{{- end }}
---
# File: deploy/postgresdatabase/member.yaml
# What a team needs to order databases. Without a TenantNamespace, bind it as deploy/team/databases.yaml does.
{{ include "memberRole" (list $api "postgresdatabase-orders") }}
rules:
  - apiGroups: [{{ $p.group }}]
    resources: [postgresdatabases]
    verbs: [get, list, watch, create, update, patch, delete]
  # The rest is read-only, because anyone who can write it can bypass the API.
  {{- if $p.backend.cnpg }}
  - {apiGroups: [postgresql.cnpg.io], resources: [clusters, backups, scheduledbackups], verbs: [get, list, watch]}
  - {apiGroups: [barmancloud.cnpg.io], resources: [objectstores], verbs: [get, list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, list, watch]}
  {{- end }}
  {{- if $p.backend.rds }}
  - {apiGroups: [rds.aws.m.upbound.io], resources: [instances, parametergroups, subnetgroups], verbs: [get, list, watch]}
  - {apiGroups: [ec2.aws.m.upbound.io], resources: [securitygroups, securitygroupingressrules], verbs: [get, list, watch]}
  {{- end }}
  - {apiGroups: [protection.crossplane.io], resources: [usages], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch]}
{{- end }}
