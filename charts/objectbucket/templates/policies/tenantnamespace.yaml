{{- include "platform" . }}{{ $p := .Platform }}{{ $api := $p.api.tenantnamespace }}
{{- if $api.isRendered }}
---
# File: deploy/tenantnamespace/admission-services.yaml
# A Service with externalIPs gets the whole cluster's traffic for those addresses, also that of other tenants.
{{ include "policy" (list $api "tenantnamespace-services") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchLabels:
        objectbucket.fn.crossplane.io/tenant: "true"
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [services]
        operations: [CREATE, UPDATE]
  variables:
    - name: isGitOps
      expression: >-
        {{ include "isGitOps" $ }}
    - name: isPlatform
      expression: >-
        !variables.isGitOps && authorizer.group('').resource('namespaces').check('patch').allowed()
  validations:
    - expression: >-
        object.spec.?externalIPs.orValue([]).all(ip, oldObject != null && ip in oldObject.spec.?externalIPs.orValue([])) || variables.isPlatform
      reason: Forbidden
      message: spec.externalIPs is not allowed in a tenant's namespace. Remove it, and use an Ingress.
---
{{ include "binding" (list $api "tenantnamespace-services") }}
  validationActions: [Deny]
---
# File: deploy/tenantnamespace/admission-priority.yaml
# Kubernetes lets any pod use the system's priority classes. On a full node, it
# would then push out other tenants' pods, or Crossplane's.
{{ include "policy" (list $api "tenantnamespace-priority") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchLabels:
        objectbucket.fn.crossplane.io/tenant: "true"
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE]
  validations:
    - expression: "!object.spec.?priorityClassName.orValue('').startsWith('system-')"
      reason: Forbidden
      message: spec.priorityClassName cannot be one of the system's in a tenant's namespace. Remove it, or use a class of the platform's.
---
{{ include "binding" (list $api "tenantnamespace-priority") }}
  validationActions: [Deny]
{{- end }}
