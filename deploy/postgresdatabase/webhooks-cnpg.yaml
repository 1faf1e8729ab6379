# This is not in the kustomization, because it changes two objects of CloudNativePG's:
#   kubectl apply --server-side --field-manager=objectbucket -f webhooks-cnpg.yaml
#
# Crossplane applies each Cluster at every run, and stops at an error. While the operator is down, its webhooks
# would fail each run, so no order could say that its database is down. With this, they only see real changes.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: cnpg-mutating-webhook-configuration
webhooks:
  - name: mcluster.cnpg.io
    matchConditions:
      - {name: is-a-change, expression: object != oldObject}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: cnpg-validating-webhook-configuration
webhooks:
  - name: vcluster.cnpg.io
    matchConditions:
      - {name: is-a-change, expression: object != oldObject}
