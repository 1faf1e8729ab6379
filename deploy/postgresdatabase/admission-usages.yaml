# The kustomization has this file only if DATABASE_BACKENDS lists rds.
# A provider needs a ProviderConfigUsage to work on a managed resource, and a namespace that
# is being deleted accepts no new one. If Kubernetes deleted the usages first, the namespace
# would hang. deploy/platform has the same guard, but only where buckets are on AWS.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-usages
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
    # The garbage collector deletes a usage after its owner.
    - expression: "!oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.apiVersion.matches('^(rds|ec2)[.]aws[.]m[.]'))"
      reason: Forbidden
      message: The provider needs this usage to delete its managed resource. It goes by itself after that resource.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: postgresdatabase-usages
spec:
  policyName: postgresdatabase-usages
  validationActions: [Deny]
---
# Deleting a managed resource in the foreground deletes its usage first. Crossplane and the garbage collector both do that.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-foreground
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [rds.aws.m.upbound.io, ec2.aws.m.upbound.io]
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
  name: postgresdatabase-foreground
spec:
  policyName: postgresdatabase-foreground
  validationActions: [Deny]
