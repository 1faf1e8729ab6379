# Use this for a team with its own AWS account. It also needs a tenant in the settings:
#   tenants: [{namespaces: [team-a], providerConfigRef: {kind: ProviderConfig, name: default}}]
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
  - providerconfig.yaml
