# A Service with externalIPs gets the whole cluster's traffic for those addresses, also that of other tenants.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: tenantnamespace-services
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
    # A GitOps controller may do much, but it applies what teams write. Packaging adds GITOPS_USERS.
    - name: isGitOps
      expression: >-
        ['system:serviceaccount:argocd', 'system:serviceaccount:flux-system', 'system:serviceaccount:openshift-gitops',
        'system:serviceaccount:kube-system:argocd-manager'].exists(user, (request.userInfo.username + ':').startsWith(user + ':'))
    - name: isPlatform
      expression: >-
        !variables.isGitOps && authorizer.group('').resource('namespaces').check('patch').allowed()
  validations:
    - expression: >-
        object.spec.?externalIPs.orValue([]).all(ip, oldObject != null && ip in oldObject.spec.?externalIPs.orValue([])) || variables.isPlatform
      reason: Forbidden
      message: spec.externalIPs is not allowed in a tenant's namespace. Remove it, and use an Ingress.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: tenantnamespace-services
spec:
  policyName: tenantnamespace-services
  validationActions: [Deny]
