# Kubernetes lets any pod use the system's priority classes. On a full node, it
# would then push out other tenants' pods, or Crossplane's.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: tenantnamespace-priority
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
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: tenantnamespace-priority
spec:
  policyName: tenantnamespace-priority
  validationActions: [Deny]
