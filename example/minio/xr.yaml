# The settings beside this order select MinIO. Each service account gets a Secret with a key.
apiVersion: platform.example.com/v1alpha1
kind: ObjectBucket
metadata:
  name: reports
  namespace: team-a
spec:
  costCenter: "4711"
  retainOnDelete: true
  lifecycle:
    - prefix: drafts/
      expireAfterDays: 7
  access:
    - serviceAccount: app
      level: ReadWrite
    - serviceAccount: dashboard
      level: Read
      prefix: published/
