package tenantnamespace

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A team must not be able to make its tenant too large for one pass.
const maxAssociations = 100

type associationParameters struct {
	Region         string `json:"region"`
	ClusterName    string `json:"clusterName"`
	Namespace      string `json:"namespace"`
	ServiceAccount string `json:"serviceAccount"`
	RoleARN        string `json:"roleArn"`
	// A bucket's policy knows a pod by its session tags.
	DisableSessionTags bool `json:"disableSessionTags"`
}

func (p *planner) addAssociations() {
	var existing, wanted []string
	for _, key := range slices.Sorted(maps.Keys(p.found)) {
		if account, isOne := strings.CutPrefix(key, keyAssociation); isOne && p.own(key) != nil {
			existing = append(existing, account)
		}
	}
	if p.settings.PodIdentity == nil {
		p.keepAssociations(existing)
		return
	}

	for _, account := range existing {
		// The files of a command may lack the buckets, and a cluster that is being restored their API.
		if p.granted.MayHave(account) || p.fromFiles || !slices.Contains(p.orders, buckets) {
			wanted = append(wanted, account)
		} else {
			p.drop(keyAssociation + account)
		}
	}
	left := 0
	for _, account := range p.granted.Certain() {
		switch {
		case slices.Contains(wanted, account) || !p.mayAdd(keyAssociation+account, "podIdentity"):
		case len(wanted) >= maxAssociations:
			left++
		default:
			wanted = append(wanted, account)
		}
	}
	if left > 0 {
		p.blocked.Addf("podIdentity", "a namespace can have %d associations, so %d granted service accounts have none: grant fewer", maxAssociations, left)
	}
	slices.Sort(wanted)
	for _, account := range wanted {
		p.addAssociation(account)
	}
}

// Settings that were reset by mistake must not cut every application off from its buckets.
func (p *planner) keepAssociations(accounts []string) {
	for _, account := range accounts {
		p.keep(keyAssociation + account)
	}
	if len(accounts) > 0 {
		p.notes = append(p.notes, "The setting podIdentity is gone, but the PodIdentityAssociations stay. Delete those that you do not need.")
	}
}

func (p *planner) addAssociation(serviceAccount string) {
	key, s := keyAssociation+serviceAccount, p.settings.PodIdentity
	cluster := aws.SplitARN(s.ClusterARN)
	r := p.add(key, xr.Manifest(custom[xr.Spec]{associationType, p.part(key).meta(), xr.Spec{
		ManagementPolicies: xr.ManageAll, ProviderConfigRef: *s.ProviderConfigRef,
		ForProvider: pbstruct.Encode(associationParameters{
			Region: cluster.Region, ClusterName: strings.TrimPrefix(cluster.Resource, "cluster/"),
			Namespace: p.order.Name, ServiceAccount: serviceAccount, RoleARN: s.RoleARN,
		}),
	}}))
	r.Confirmed = r.Confirmed && r.Observed.Condition("Ready").Status == "True" && r.Observed.Reported("roleArn") == s.RoleARN
}
