# Replace the repoURLs, and sync this folder from a parent Application. The sync
# waves then apply the packages first, the settings next, and orders last.
# Give the parent the same retry as these have.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: argocd
resources:
  - platform.yaml
  - team-a.yaml
  # Add the further APIs that you have published with make push APIS=.
  # - tenantnamespace.yaml
  # - configmapsync.yaml
  # - postgresdatabase.yaml
  # - backupschedule.yaml
