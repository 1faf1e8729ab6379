# Replace mirror.example.com, and apply this before the packages.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - imageconfig.yaml
