package tenantnamespace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/change"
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
		if account, isOne := strings.CutPrefix(key, keyAssociation); isOne && p.Objects.Own(key) != nil {
			existing = append(existing, account)
		}
	}
	if p.settings.PodIdentity == nil {
		// Settings that were reset by mistake must not cut every application off from its buckets.
		if len(existing) > 0 {
			p.Notes = append(p.Notes, "The setting podIdentity is gone, but the PodIdentityAssociations stay. Delete those that you do not need.")
		}
		return
	}
	if !p.canUse("podIdentity", associationType) {
		return
	}

	for _, account := range existing {
		// The files of a command may lack the buckets, and a cluster that is being restored their API.
		if p.granted.MayHave(account) || p.order.IsFromFiles() || !slices.Contains(p.orders, buckets) {
			wanted = append(wanted, account)
		} else {
			p.drop(keyAssociation + account)
		}
	}
	wanted, left := p.withRoomFor(wanted, p.granted.ByOwnOrders)
	if len(left) > 0 {
		p.Refused.Addf("podIdentity", "a namespace can have %d associations, so %d granted service accounts have none: grant fewer", maxAssociations, len(left))
	}
	// These have room of their own, so that one team cannot use up another's.
	if wanted, left = p.withRoomFor(wanted, p.granted.ByOthers); len(left) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("Buckets of other namespaces grant more than %d service accounts here, so %d have no association. The first is %s, granted in %s.",
			maxAssociations, len(left), left[0], p.granted.ByOthers[left[0]]))
	}
	slices.Sort(wanted)
	for _, account := range wanted {
		p.addAssociation(account)
	}
}

// withRoomFor adds the granted service accounts that fit, and returns the others too.
// Those that have an association come first.
func (p *planner) withRoomFor(wanted []string, granted map[string]string) (more, left []string) {
	missing := change.OnlyIn(slices.Sorted(maps.Keys(granted)), wanted)
	room := max(0, maxAssociations-(len(granted)-len(missing)))
	missing = slices.DeleteFunc(missing, func(account string) bool { return !p.mayAdd(keyAssociation + account) })
	room = min(room, len(missing))
	return append(wanted, missing[:room]...), missing[room:]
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
	r.Confirmed = r.Confirmed && r.Observed.IsReady() && r.Observed.Reported("roleArn") == s.RoleARN
}
