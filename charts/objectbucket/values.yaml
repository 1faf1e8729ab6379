# Required. An ID such as prod-eu-k7m2q, which no other control plane has.
# Names are computed from it, so it can never change.
installation: ""

# Where the function's package is. The default is where this chart was published.
registry: ""
# For a private registry: the name of a Secret in Crossplane's namespace, with a login that can pull.
pullSecret: ""

# The API group of every order. It can never change.
group: platform.example.com
# The regions that an order can choose. The first is the default, so add a new one at the end.
regions: [eu-central-1, eu-west-1]
# Set this to change the default region on purpose.
defaultRegion: ""
# A regular expression that a whole cost center must match.
costCenterPattern: "[0-9]{4,6}"
# Settings for every API that has them: tags and costCenters.
shared: {}
# More GitOps controllers that apply what teams write. Each is a user's name, or
# system:serviceaccount:NAMESPACE for all accounts there. Argo CD and Flux need no entry.
gitopsUsers: []

objectbucket:
  enabled: true
  # aws, minio, or both. The first is the default, so add a new one at the end.
  backends: [aws]
  # Set this to change the default backend on purpose.
  defaultBackend: ""
  # For every backend.
  settings: {}
  # For one backend, under its name.
  backendSettings: {}
  # For the IAM files: existing buckets that namePrefix and importable no longer cover, such as old-prefix-*.
  formerBuckets: []
tenantnamespace:
  enabled: false
  settings: {}
postgresdatabase:
  enabled: false
  # cnpg, rds, or both. The first is the default, so add a new one at the end.
  backends: [cnpg]
  defaultBackend: ""
  settings: {}
  backendSettings: {}
backupschedule:
  enabled: false
  settings: {}
configmapsync:
  enabled: false
  settings: {}

aws:
  # The ARN of this EKS cluster. With it, the ConfigMap objectbucket-aws has the IAM files.
  clusterArn: ""
  # For the IAM files: the teams' own accounts, each with its namespaces, as in "444455556666": [team-a].
  teamAccounts: {}
  # The S3 provider. The family's package and the other providers must be beside it.
  providerPackage: xpkg.crossplane.io/crossplane-contrib/provider-aws-s3
  # From v2.6.0, and below v3.
  providerVersion: v2.6.0
  # Providers that you install yourself, each with the name of your Provider, as in provider-aws-s3: my-s3.
  ownProviders: {}
  # The spec of the ClusterProviderConfig aws-platform.
  providerConfig:
    credentials:
      source: PodIdentity

minio:
  # The spec of the ClusterProviderConfig minio-platform. It needs an endpoint, and can have caBundle and region.
  providerConfig:
    secretRef:
      namespace: crossplane-system
      name: minio-platform

function:
  replicas: 2
  # The server's flags.
  args: []
  # The limit fits the largest request. Raise it in step with --max-recv-message-size.
  resources:
    requests:
      cpu: 50m
      memory: 64Mi
    limits:
      memory: 256Mi

# Rules and monitors for the Prometheus Operator.
alerts:
  enabled: false
  # kube-prometheus-stack ignores them without the label release, set to the name of its Helm release.
  labels: {}

crossplaneNamespace: crossplane-system
# A Job runs this to wait for the packages, and to apply the ClusterProviderConfigs.
kubectlImage: registry.k8s.io/kubectl:v1.34.3
