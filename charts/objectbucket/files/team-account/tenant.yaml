{{- if $p.backend.aws -}}
# This is a part of the settings. Add the tenant to deploy/platform/settings.yaml.
tenants:
  - namespaces: [team-a]
    providerConfigRef: {kind: ProviderConfig, name: default}
    # The tenant would inherit these from the platform's account. An empty value
    # turns one off. Or name a bucket, key or role of the team's own account.
    accessLogBuckets: {}
    inventoryBuckets: {}
    kmsKeys: {}
    allowedKmsKeys: []
    replicationRoleArn: ""
{{ end -}}
