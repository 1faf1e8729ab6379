package tenantnamespace

import (
	"fmt"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A standing says whose the object of a part's name is.
type standing int

const (
	absent standing = iota
	// ours is an object that the order controls, or that an earlier order of its name and team left.
	ours
	// leaving is an object that Kubernetes is deleting, or may still delete with an earlier order.
	leaving
	foreign
)

func (k *known) standing(key string) standing {
	o := k.found[key]
	switch {
	case o == nil:
		return absent
	case k.order.Controls(o) && (k.observed[key] != nil || !o.Terminating()):
		return ours
	case o.Terminating(), k.order.PredecessorControls(o):
		return leaving
	case !o.IsUnowned() || o.Metadata.Annotations[annotationTenant] != k.order.Name:
		return foreign
	case key == keyNamespace && k.observed[key] == nil && o.Metadata.Labels[labelTeam] != k.order.Spec.Team:
		// A mistyped name must not give one team another's data.
		return foreign
	default:
		return ours
	}
}

// own returns the order's object of a key, or nil.
func (k *known) own(key string) *xr.Object {
	if k.standing(key) != ours {
		return nil
	}
	return k.found[key]
}

// isImported reports whether the namespace was there first.
func (k *known) isImported() bool {
	ns := k.found[keyNamespace]
	return ns != nil && (k.standing(keyNamespace) == foreign || ns.Metadata.Annotations[annotationImported] == "true")
}

func (k *known) retains() bool { return k.order.Spec.Retains() || k.isImported() || len(k.holders) > 0 }

const toKeepNamespace = "To keep the namespace, remove its metadata.ownerReferences."

// checkNamespace returns the answer for an order that may not have its namespace, or nil.
func checkNamespace(k *known) *xr.Result {
	ns, name, isForeign := k.found[keyNamespace], k.order.Name, k.standing(keyNamespace) == foreign
	var faults fault.List
	switch {
	case k.standing(keyNamespace) == leaving && ns.Terminating():
		return wait(k, xr.Creating, "Waiting for Kubernetes to finish deleting the earlier namespace of this name. "+ifNamespaceStays)
	case k.standing(keyNamespace) == leaving && len(k.holders) > 0:
		return wait(k, xr.Creating, "Kubernetes tries to delete the namespace of an earlier order, but it has "+k.holdersInWords()+". "+toKeepNamespace)
	case k.standing(keyNamespace) == leaving:
		return wait(k, xr.Creating, "Waiting for Kubernetes to release or delete the namespace of an earlier order. If this lasts, something refuses "+
			"the deletion, such as a bucket's deletionProtection. "+toKeepNamespace)
	case k.runsCrossplane:
		faults.Addf("metadata.name", "Crossplane runs in the namespace %s: choose another name", name)
	case k.own(keyNamespace) == nil && k.reachesAllTenants():
		faults.Addf("metadata.name", "%s is in the setting ingressNamespaces, so the team's pods could reach every tenant: choose another name", fault.Quote(name))
	case !isForeign:
		return nil
	case !ns.IsUnowned():
		faults.Addf("metadata.name", "the namespace %s belongs to the %s %s: choose another name, or release it there first", name, ns.Controller().Kind, ns.Controller().Name)
	case !k.settings.MayImport(name):
		faults.Addf("metadata.name", "the namespace %s exists%s: choose another name. To take it over, add it to the setting importable", name, whose(ns))
	case !k.order.Spec.TakeOver:
		return wait(k, xr.TakeOverRequired, takeOverMessage(k))
	default:
		return nil
	}
	return refuse(k, xr.InvalidOrder, faults.String(), faults)
}

func whose(ns *xr.Object) string {
	if team := ns.Metadata.Labels[labelTeam]; team != "" {
		return ", and belongs to the team " + team
	}
	return " already"
}

// wait is for an order that has no namespace yet. A fatal result would leave Crossplane without a watch on it.
func wait(k *known, reason xr.Reason, message string) *xr.Result {
	return hold(k, xr.Condition{Reason: reason, Message: message}).WithFaults(&k.settingsState, fault.List{})
}

// takeOverMessage lists all that would change for the namespace's workloads.
func takeOverMessage(k *known) string {
	ns, s, t := k.found[keyNamespace], k.settings, k.settings.Tier
	changes := []string{
		"the group " + s.Group + " gets access to its workloads, Secrets and orders",
		fmt.Sprintf("new pods must meet Pod Security %s (now: %s)", s.PodSecurity, podSecurityOf(ns.Metadata.Labels)),
		"its pods accept traffic only from " + strings.Join(admitted(k.order.Name, slices.Concat(k.order.Spec.AllowIngressFrom, s.IngressNamespaces)), ", ") + ", and from what its own NetworkPolicies admit",
		"it gets the quota " + amounts(k.hard()),
		"a new container without a memory limit gets " + t.ContainerMemoryLimit.String(),
		"the team cannot use externalIPs or the system's priority classes",
	}
	if replaced := k.replacedLabels(); len(replaced) > 0 {
		changes = append(changes, "these labels are replaced: "+strings.Join(replaced, ", "))
	}
	if config := k.found[keyProviderConfig]; config != nil {
		changes = append(changes, "the team's buckets can use the ProviderConfig default that is there, with the role "+orNone(roleIn(config.Raw)))
	} else if s.AccountRole != "" {
		changes = append(changes, "it gets the ProviderConfig default, with the role "+s.AccountRole)
	}
	if s.Monitoring != nil {
		changes = append(changes, "a PodMonitor scrapes the port "+s.Monitoring.Port)
	}
	if s.PodIdentity != nil {
		changes = append(changes, "each service account that a bucket grants gets a Pod Identity association")
	}
	return fmt.Sprintf("The namespace %s exists%s. Nothing has changed. With spec.takeOver: %s. Running pods stay, and deleting the order never deletes the namespace.",
		k.order.Name, whose(ns), strings.Join(changes, "; "))
}
