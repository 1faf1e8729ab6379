{{- $kinds := list }}
{{- range $p.apis }}{{ if and .enabled .isNamespaced }}{{ $kinds = append $kinds .kind }}{{ end }}{{ end -}}
# The XRDs and their Compositions control every order. So only a package or Argo CD may change them.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: objectbucket-review
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [apiextensions.crossplane.io]
        apiVersions: ["*"]
        resources: [compositeresourcedefinitions, compositions]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    - name: is-for-objectbuckets
      expression: >-
        [object, oldObject].exists(o, o != null &&
        o.spec.?names.?kind.orValue(o.spec.?compositeTypeRef.?kind.orValue('')) in {{ include "names" $kinds }})
  validations:
    - expression: >-
        request.userInfo.username in [
        'system:serviceaccount:{{ .Values.crossplaneNamespace }}:crossplane',
        'system:serviceaccount:argocd:argocd-application-controller',
        'system:serviceaccount:kube-system:generic-garbage-collector']
      reason: Forbidden
      message: This API changes only through review. Change its package or the platform's repository.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: objectbucket-review
spec:
  policyName: objectbucket-review
  validationActions: [Deny]
