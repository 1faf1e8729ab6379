apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-postgresdatabase
  annotations:
    # Deleting this Configuration deletes the XRD, and that can delete every order.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "1"
spec:
  package: registry.example.com/platform/configuration-postgresdatabase:v0.1.0
---
# Deleting the API deletes every order, at once or when it is installed again.
# docs/install.md has the steps to remove an API on purpose.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: postgresdatabase-uninstall
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
  # With this, the guard stays in force when kubectl delete takes the whole folder.
  finalizers: [objectbucket.fn.crossplane.io/uninstall]
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [pkg.crossplane.io, apiextensions.crossplane.io, apiextensions.k8s.io]
        apiVersions: ["*"]
        resources: [configurations, providers, compositeresourcedefinitions, customresourcedefinitions]
        operations: [DELETE]
  variables:
    - name: guarded
      expression: >-
        ['configuration-postgresdatabase', 'postgresdatabases.platform.example.com',
        'clusters.postgresql.cnpg.io']
  validations:
    - expression: "!(oldObject.metadata.name in variables.guarded)"
      reason: Forbidden
      message: >-
        Deleting this can delete every PostgresDatabase, or what it holds. If you have deleted other files of the API by mistake, apply them again.
        To remove the API on purpose, first delete the ValidatingAdmissionPolicy postgresdatabase-uninstall and its binding, after removing their finalizers.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: postgresdatabase-uninstall
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
  # With this, the guard stays in force when kubectl delete takes the whole folder.
  finalizers: [objectbucket.fn.crossplane.io/uninstall]
spec:
  policyName: postgresdatabase-uninstall
  validationActions: [Deny]
