# Logs each write request of the provider, also one that changes nothing.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: Metadata
    users: [provider]
    verbs: [create, update, patch, delete]
