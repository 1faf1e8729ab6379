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
	tiers      [3]Tier
}

// MayImport reports whether an order may take over a namespace.
func (e *Effective) MayImport(namespace string) bool {
	return slices.ContainsFunc(e.importable, func(pattern string) bool {
		matches, _ := path.Match(pattern, namespace)
		return matches
	})
}

// Read looks up the settings for an order, which may have faults.
func Read(req *xr.Request) (*Effective, xr.Settings) {
	team, tier := pbstruct.Text(req.Composite, "spec", "team"),
		order.Tier(pbstruct.Text(req.Composite, "spec", "resourceTier"))
	e := &Effective{Group: team, PodSecurity: Restricted, IngressNamespaces: []string{"monitoring"}, tiers: defaultTiers}
	state := xr.ReadSettings(req, v1beta1.TenantNamespaceKind, xr.RefTo(req.Composite).Name,
		e, func(e *Effective, l xr.Layer) {
			// A fault in another team's account or in another tier must not stop this order.
			if !req.ChecksAllSettings {
				l.From = only(l.From, "accounts", func(name string) bool { return name == team })
				l.From = only(l.From, "tiers", func(name string) bool {
					return order.Tier(name) == tier || !slices.Contains(order.Tiers, order.Tier(name))
				})
			}
			layer := xr.DecodeLayer[v1beta1.TenantNamespaceSettings](l)
			check(l.Checker, layer)
			for i, given := range []*v1beta1.Tier{&layer.Tiers.Small, &layer.Tiers.Medium, &layer.Tiers.Large} {
				e.tiers[i].overlay(given, l.Under("tiers."+string(order.Tiers[i])))
			}
			e.overlay(layer, team)
		})
	if i := slices.Index(order.Tiers, tier); i >= 0 {
		e.Tier = e.tiers[i]
	}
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
	xr.Override(&e.PodSecurity, layer.PodSecurity)
	xr.OverrideList(&e.IngressNamespaces, layer.IngressNamespaces)
	xr.OverrideList(&e.importable, layer.Importable)
	if layer.Accounts != nil {
		e.AccountRole = layer.Accounts[team].RoleARN
	}
	if m := layer.Monitoring; m != nil {
		e.Monitoring = &v1beta1.Monitoring{Labels: m.Labels, Port: cmp.Or(m.Port, "metrics")}
	}
	if p := layer.PodIdentity; p != nil {
		usual := &v1beta1.ProviderConfigRef{Kind: "ClusterProviderConfig", Name: "aws-platform"}
		e.PodIdentity = &v1beta1.TenantPodIdentity{
			PodIdentity: p.PodIdentity, ProviderConfigRef: cmp.Or(p.ProviderConfigRef, usual),
		}
	}
}
