apiVersion: platform.example.com/v1alpha1
kind: ObjectBucket
metadata:
  name: reports
  namespace: team-a
spec:
  costCenter: "4711"
  access:
    - serviceAccount: app
      level: ReadWrite
  # This line is needed only where AWS is the default backend.
  crossplane: {compositionSelector: {matchLabels: {backend: minio}}}
