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
---
# Deleting a managed resource in the foreground deletes its usage first. Crossplane and the garbage collector both do that.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-foreground
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [s3.aws.m.upbound.io, eks.aws.m.upbound.io]
        apiVersions: ["*"]
        resources: ["*"]
        operations: [DELETE]
  matchConditions:
    - name: in-the-foreground
      expression: request.?options.?propagationPolicy.orValue('') == 'Foreground'
  validations:
    - expression: "!has(namespaceObject.metadata.deletionTimestamp)"
      reason: Forbidden
      message: This resource goes with its namespace. Deleting it in the foreground now would make it hang.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-foreground
spec:
  policyName: objectbucket-foreground
  validationActions: [Deny]
