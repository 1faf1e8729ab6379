# The provider needs a ProviderConfigUsage to work on a managed resource. A
# namespace that is being deleted accepts no new usage. If Kubernetes deleted the
# usages first, the namespace would hang forever. With this policy, the garbage
# collector deletes each usage after its resource.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-usages
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [aws.m.upbound.io]
        apiVersions: ["*"]
        resources: [providerconfigusages]
        operations: [DELETE]
  matchConditions:
    - name: by-the-namespace-controller
      expression: request.userInfo.username == 'system:serviceaccount:kube-system:namespace-controller'
  validations:
    # The garbage collector would never delete a usage that has no owner.
    - expression: size(oldObject.metadata.?ownerReferences.orValue([])) == 0
      reason: Forbidden
      message: The provider needs this usage to delete its managed resource. It goes by itself after that resource.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-usages
spec:
  policyName: objectbucket-usages
  validationActions: [Deny]
