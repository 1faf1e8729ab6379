// Package settings reads the platform's settings for TenantNamespaces, and works out
// which of them hold for one order.
package settings

import (
	"cmp"
	"path"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Effective are the settings that hold for one order, defaults included.
type Effective struct {
	Tier              Tier
	Group             string
	PodSecurity       string
	IngressNamespaces []string
	// These three are nil or empty if they are off.
	Monitoring  *v1beta1.Monitoring
	PodIdentity *v1beta1.TenantPodIdentity
	AccountRole string

	importable []string
}

// MayImport reports whether an order may take over a namespace.
func (e *Effective) MayImport(namespace string) bool {
	return slices.ContainsFunc(e.importable, func(pattern string) bool {
		matches, _ := path.Match(pattern, namespace)
		return matches
	})
}

// Read looks the settings up. They must not be used while the state has a problem or a look-up is pending.
func Read(req *xr.Request, spec *order.Spec) (*Effective, xr.SettingsState) {
	e, tiers := &Effective{Group: spec.Team, PodSecurity: Restricted, IngressNamespaces: []string{"monitoring"}}, defaultTiers()
	state := xr.ReadSettings(req, v1beta1.TenantNamespaceKind, func(from *structpb.Struct, root string, faults *fault.List) {
		// A fault in another team's account or in another tier must not stop this order.
		if !req.FromFiles {
			from = only(only(from, "accounts", func(team string) bool { return team == spec.Team }), "tiers", func(name string) bool {
				return tiers[order.Tier(name)] == nil || order.Tier(name) == spec.ResourceTier
			})
		}
		var layer v1beta1.TenantNamespaceSettings
		pbstruct.Decode(from, &layer, root, pbstruct.RefuseUnknown, faults)
		c := fault.Checker{Root: root, Faults: faults}
		check(c, &layer)
		tiers[order.Small].overlay(&layer.Tiers.Small, c.Under("tiers.small"))
		tiers[order.Medium].overlay(&layer.Tiers.Medium, c.Under("tiers.medium"))
		tiers[order.Large].overlay(&layer.Tiers.Large, c.Under("tiers.large"))
		e.overlay(&layer, spec.Team)
	})
	e.Tier = *cmp.Or(tiers[spec.ResourceTier], &Tier{})
	return e, state
}

// only returns settings in which a map has only some entries.
func only(from *structpb.Struct, field string, keeps func(key string) bool) *structpb.Struct {
	all := pbstruct.Object(from, field)
	if all == nil {
		return from
	}
	kept := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	for key, v := range all.GetFields() {
		if keeps(key) {
			kept.Fields[key] = v
		}
	}
	return pbstruct.SetObject(from, kept, field)
}

func (e *Effective) overlay(layer *v1beta1.TenantNamespaceSettings, team string) {
	if layer.GroupPrefix != nil {
		e.Group = *layer.GroupPrefix + team
	}
	if layer.PodSecurity != nil {
		e.PodSecurity = *layer.PodSecurity
	}
	if layer.IngressNamespaces != nil {
		e.IngressNamespaces = layer.IngressNamespaces
	}
	if layer.Importable != nil {
		e.importable = layer.Importable
	}
	if layer.Accounts != nil {
		e.AccountRole = layer.Accounts[team].RoleARN
	}
	if m := layer.Monitoring; m != nil {
		e.Monitoring = &v1beta1.Monitoring{Labels: m.Labels, Port: cmp.Or(m.Port, "metrics")}
	}
	if p := layer.PodIdentity; p != nil {
		usual := &v1beta1.ProviderConfigRef{Kind: "ClusterProviderConfig", Name: "aws-platform"}
		e.PodIdentity = &v1beta1.TenantPodIdentity{PodIdentity: p.PodIdentity, ProviderConfigRef: cmp.Or(p.ProviderConfigRef, usual)}
	}
}
