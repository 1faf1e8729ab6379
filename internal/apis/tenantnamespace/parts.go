package tenantnamespace

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/xr"
)

// This file has the keys, names and labels of what an order composes. All are public API.

const (
	keyNamespace      = "namespace"
	keyQuota          = "quota"
	keyLimits         = "limits"
	keyPolicy         = "network-policy"
	keyPlatformPolicy = "network-policy-platform"
	keyAccess         = "role-binding"
	keySettingsReader = "settings-reader"
	keyMonitor        = "pod-monitor"
	keyProviderConfig = "provider-config"
	// The name of a service account follows.
	keyAssociation = "pod-identity-"
)

const (
	labelTenant      = xr.Domain + "tenant"
	labelTeam        = xr.Domain + "team"
	labelTier        = xr.Domain + "tier"
	labelEnvironment = xr.Domain + "environment"
	labelCostCenter  = xr.Domain + "cost-center"

	// annotationTenant names the order on each object, because a deletion or a restore removes the owner reference.
	annotationTenant = xr.Domain + "tenant"
	// annotationImported is on a Namespace that was there first.
	annotationImported = xr.Domain + "imported"
)

var (
	networkPolicyType  = xr.Type{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy"}
	monitorType        = xr.Type{APIVersion: "monitoring.coreos.com/v1", Kind: "PodMonitor"}
	providerConfigType = xr.Type{APIVersion: "aws.m.upbound.io/v1beta1", Kind: "ProviderConfig"}
	associationType    = xr.Type{APIVersion: "eks.aws.m.upbound.io/v1beta1", Kind: "PodIdentityAssociation"}
)

// guardrails must be in force before the team gets access.
var guardrails = []string{keyQuota, keyLimits, keyPolicy, keyPlatformPolicy}

// A part is one object of a tenant.
type part struct {
	xr.Type

	key, tenant     string
	namespace, name string
	// stays is set if the Namespace owns it too, so that it lives as long as the namespace.
	stays bool
}

// partOf returns the part of a key, unless the key is another step's.
func partOf(key, tenant string) (part, bool) {
	const rbac = "rbac.authorization.k8s.io/v1"
	p := part{key: key, tenant: tenant, namespace: tenant, name: "tenant", stays: true}
	switch serviceAccount, isAssociation := strings.CutPrefix(key, keyAssociation); {
	case key == keyNamespace:
		p.Type, p.namespace, p.name, p.stays = xr.NamespaceType, "", tenant, false
	case key == keyQuota:
		p.Type = xr.Type{APIVersion: "v1", Kind: "ResourceQuota"}
	case key == keyLimits:
		p.Type = xr.Type{APIVersion: "v1", Kind: "LimitRange"}
	case key == keyPolicy:
		p.Type = networkPolicyType
	case key == keyPlatformPolicy:
		p.Type, p.name = networkPolicyType, "tenant-platform"
	case key == keyAccess:
		p.Type, p.stays = xr.Type{APIVersion: rbac, Kind: "RoleBinding"}, false
	case key == keySettingsReader:
		p.Type, p.namespace, p.name, p.stays = xr.Type{APIVersion: rbac, Kind: "ClusterRoleBinding"}, "",
			"tenantnamespace:"+tenant, false
	case key == keyMonitor:
		p.Type, p.stays = monitorType, false
	case key == keyProviderConfig:
		p.Type, p.name = providerConfigType, "default"
	case isAssociation:
		p.Type, p.name = associationType, serviceAccount
	default:
		return part{}, false
	}
	return p, true
}

func (p part) String() string { return p.Kind + " " + p.name }

func (p part) is(o *xr.Object) bool {
	return o.Is(p.Type) && o.Metadata.Namespace == p.namespace && o.Metadata.Name == p.name
}

func (p part) meta() metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: p.namespace, Name: p.name, Annotations: map[string]string{annotationTenant: p.tenant},
	}
}

// owned gives a manifest the second owner that its part needs.
func (p part) owned(manifest *structpb.Struct, namespace *xr.Object) *structpb.Struct {
	if !p.stays {
		return manifest
	}
	return xr.OwnedBy(manifest, namespace)
}
