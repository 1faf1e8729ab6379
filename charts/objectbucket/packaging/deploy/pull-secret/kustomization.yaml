# Use this if your registry is private, and apply it before the packages.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - imageconfig.yaml
