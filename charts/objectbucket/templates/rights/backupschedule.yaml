{{- include "platform" . }}{{ $p := .Platform }}{{ $api := $p.api.backupschedule }}
{{- if $api.isRendered }}
---
# File: deploy/backupschedule/rbac.yaml
# What Crossplane needs for BackupSchedules, and for a PostgresDatabase's restoreFrom.
# Its chart already lets it read Secrets, and it has the rights for every kind of order.
{{ include "crossplaneRole" (list $api "backupschedule-crossplane") }}
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # A Job's pod has its report, and a quota can keep that pod from starting.
  - apiGroups: [""]
    resources: [pods, resourcequotas]
    verbs: [get, list, watch]
  # Kubernetes' garbage collector deletes these with their order.
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [get, list, watch, create, patch]
  # A corrected restoreFrom replaces its Job, and the Job that checks a schedule goes when it has passed.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, update, patch, delete]
  {{ include "finishesDeletion" (list $p $api) }}
---
# File: deploy/backupschedule/member.yaml
# What a team needs to order backups. Without a TenantNamespace, bind it as deploy/team/backups.yaml does.
{{ include "memberRole" (list $api "backupschedule-orders") }}
rules:
  - apiGroups: [{{ $p.group }}]
    resources: [backupschedules]
    verbs: [get, list, watch, create, update, patch, delete]
  - {apiGroups: [batch], resources: [cronjobs, jobs], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch]}
{{- end }}
