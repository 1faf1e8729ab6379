# Generated from charts/objectbucket. Do not edit.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: backupschedule
spec:
  compositeTypeRef:
    apiVersion: platform.example.com/v1alpha1
    kind: BackupSchedule
  mode: Pipeline
  pipeline:
    - step: backupschedule
      functionRef:
        name: platform-function-objectbucket
      input:
        apiVersion: objectbucket.fn.crossplane.io/v1beta1
        kind: BackupScheduleSettings
        environmentConfig: backupschedule
        # A Job copies its program from the function's image.
        jobImage: registry.example.com/platform/function-objectbucket:v0.1.0
