# The provider creates a ProviderConfigUsage for every managed resource.
- apiGroups: ["*"]
  kinds: [ProviderConfigUsage]
