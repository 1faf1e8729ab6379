package tenantnamespace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace/settings"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Composes reports whether a resource is this API's.
func Composes(key string, _ *structpb.Struct) bool {
	_, isOurs := partOf(key, "")
	return isOurs
}

// A side is one state of a tenant, in a reviewer's terms.
type side struct {
	exists, retains    bool
	group, podSecurity string
	labels             map[string]string
	hard, defaults     corev1.ResourceList
	admits             []string
	monitor, role      string
	// associations has the role of each service account.
	associations map[string]string
}

func sideOf(state change.State) side {
	r, ns := state.Resources, xr.ReadObject(state.Resources[keyNamespace]).Metadata
	s := side{
		exists: r[keyNamespace] != nil, group: groupIn(r[keyAccess]), podSecurity: ns.Labels[podSecurity+"enforce"],
		role: roleIn(r[keyProviderConfig]),
		retains: pbstruct.At(state.Order, "spec", "retainOnDelete").AsInterface() != false ||
			ns.Annotations[annotationImported] == "true",
		labels: map[string]string{
			"team": ns.Labels[labelTeam], "tier": ns.Labels[labelTier], "environment": ns.Labels[labelEnvironment],
			"cost center": ns.Annotations[annotationCostCenter],
		},
		defaults: corev1.ResourceList{}, associations: map[string]string{},
	}
	s.admits = slices.Compact(slices.Sorted(slices.Values(append(admittedBy(r[keyPolicy]),
		admittedBy(r[keyPlatformPolicy])...))))
	s.hard = pbstruct.As[corev1.ResourceQuotaSpec](r[keyQuota], "spec").Hard
	delete(s.hard, recount)
	for _, limit := range pbstruct.As[corev1.LimitRangeSpec](r[keyLimits], "spec").Limits {
		s.defaults = corev1.ResourceList{
			"requests.cpu": *limit.DefaultRequest.Cpu(), "requests.memory": *limit.DefaultRequest.Memory(),
			"limits.memory": *limit.Default.Memory(),
		}
	}
	for _, endpoint := range pbstruct.As[monitorSpec](r[keyMonitor], "spec").Endpoints {
		s.monitor = "the port " + endpoint.Port
		labels := xr.ReadObject(r[keyMonitor]).Metadata.Labels
		for _, label := range slices.Sorted(maps.Keys(labels)) {
			if label != xr.LabelComposite {
				s.monitor += ", with the label " + label + "=" + labels[label]
			}
		}
	}
	for key, resource := range r {
		if account, isOne := strings.CutPrefix(key, keyAssociation); isOne {
			o := xr.ReadObject(resource)
			s.associations[account] = o.Sent("roleArn") + " in the cluster " + o.Sent("clusterName")
		}
	}
	return s
}

// Compare says what differs between two states of an order. It reads their resources,
// so it also sees what the settings change.
func Compare(before, after change.State) (change.List, fault.List) {
	var changes change.List
	old, now := sideOf(before), sideOf(after)
	switch {
	case after.Order == nil && !old.exists && xr.ReasonOf(before.Order) != "":
		changes.Addf(change.NoRisk, "The order has no namespace, so nothing else goes.")
	case after.Order == nil && old.retains:
		changes.Addf(change.NoRisk, "The team's access ends. The namespace stays, with all that is in it, its quota and its policies.")
	case after.Order == nil:
		changes.Addf(change.DeletesData, "The namespace is deleted, with its volumes, its Secrets and its orders.")
	case !old.exists:
		describe(&changes, now, pbstruct.IsTrue(after.Order, "spec", "takeOver"))
	default:
		compareAccess(&changes, old, now)
		compareLimits(&changes, old, now)
	}
	if after.Order != nil {
		compareOptional(&changes, old, now)
	}
	return changes, fault.List{}
}

func describe(changes *change.List, s side, takesOver bool) {
	if takesOver {
		changes.Addf(change.Unknown, "If the namespace exists, the order takes it over, and what follows applies to its workloads.")
	}
	changes.Addf(change.NoRisk, "The group %s can run workloads and write orders in the namespace.", s.group)
	changes.Addf(change.NoRisk, "Pods must meet Pod Security %s, and accept traffic only from %s.", s.podSecurity, strings.Join(s.admits, ", "))
	changes.Addf(change.NoRisk, "The quota is %s.", amounts(s.hard))
	changes.Addf(change.NoRisk, "%s", onDelete(s.retains))
}

func onDelete(retains bool) string {
	if retains {
		return "Deleting the order keeps the namespace."
	}
	return "Deleting the order deletes the namespace and all that is in it."
}

func compareAccess(changes *change.List, old, now side) {
	changes.Protection(old.retains, now.retains, onDelete(false), onDelete(true))
	if old.group != now.group {
		changes.Addf(change.WidensAccess, "The group %s gets access to the namespace, in place of %s.", now.group, orNone(old.group))
	}
	if old.podSecurity != now.podSecurity {
		levels := settings.PodSecurityLevels
		isWeaker := slices.Index(levels, now.podSecurity) > slices.Index(levels, old.podSecurity)
		changes.Addf(change.EndsProtection.If(isWeaker), "New pods must meet Pod Security %s, in place of %s.", now.podSecurity, orNone(old.podSecurity))
	}
	changes.Access(old.admits, now.admits,
		"Pods in %s can reach the namespace.", "Pods in %s can no longer reach the namespace.")
}

func compareLimits(changes *change.List, old, now side) {
	compare := func(what string, old, now map[string]string) {
		for _, name := range change.KeysOf(old, now) {
			changes.Differ(change.NoRisk, what+name, old[name], now[name])
		}
	}
	compare("", old.labels, now.labels)
	compare("quota for ", texts(old.hard), texts(now.hard))
	compare("containers' default for ", texts(old.defaults), texts(now.defaults))
}

func compareOptional(changes *change.List, old, now side) {
	if old.monitor != now.monitor && now.monitor == "" {
		changes.Addf(change.NoRisk, "The PodMonitor is removed.")
	} else if old.monitor != now.monitor {
		changes.Addf(change.NoRisk, "A PodMonitor scrapes %s.", now.monitor)
	}
	if old.role != now.role {
		changes.Addf(change.WidensAccess.If(old.exists), "The ProviderConfig default uses the role %s.", now.role)
	}
	for _, account := range change.KeysOf(old.associations, now.associations) {
		if role := now.associations[account]; role == "" {
			changes.Addf(change.NoRisk, "The service account %s loses its Pod Identity association.", account)
		} else if role != old.associations[account] {
			changes.Addf(change.WidensAccess.If(old.exists), "The service account %s gets the role %s.", account, role)
		}
	}
}

func orNone(value string) string { return cmp.Or(value, "none") }
