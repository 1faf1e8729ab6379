# This policy is optional. It also blocks administrators. To make a change by
# hand, delete the binding first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - admission.yaml
