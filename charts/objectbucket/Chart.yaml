apiVersion: v2
name: objectbucket
description: S3 buckets as a self-service API on Crossplane, with namespaces, databases and backups beside them.
type: application
# make push writes its VERSION and REGISTRY into the published chart.
version: 0.1.0
appVersion: v0.1.0
annotations:
  objectbucket.fn.crossplane.io/registry: registry.example.com/platform
kubeVersion: ">=1.30.0-0"
