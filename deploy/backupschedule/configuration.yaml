apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-backupschedule
  annotations:
    # Deleting this Configuration deletes the XRD, and that can delete every order.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "1"
spec:
  package: registry.example.com/platform/configuration-backupschedule:v0.1.0
---
# Deleting the API deletes every order, at once or when it is installed again.
# docs/install.md has the steps to remove an API on purpose.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: backupschedule-uninstall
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
        ['configuration-backupschedule', 'backupschedules.platform.example.com']
  validations:
    - expression: "!(oldObject.metadata.name in variables.guarded)"
      reason: Forbidden
      message: >-
        Deleting this can delete every BackupSchedule, or what it holds. If you have deleted other files of the API by mistake, apply them again.
        To remove the API on purpose, first delete the ValidatingAdmissionPolicy backupschedule-uninstall and its binding, after removing their finalizers.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: backupschedule-uninstall
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
  # With this, the guard stays in force when kubectl delete takes the whole folder.
  finalizers: [objectbucket.fn.crossplane.io/uninstall]
spec:
  policyName: backupschedule-uninstall
  validationActions: [Deny]
