package tenantnamespace

import (
	"fmt"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (in *inputs) evidence(key string, o *xr.Object) xr.Evidence {
	isObserved := in.observed[key] != nil
	// A mistyped name must not give one team another's data.
	isAnotherTeams := key == keyNamespace && !isObserved && o.Metadata.Labels[labelTeam] != in.order.Spec.Team
	// The platform deletes these by hand, and they must not come back.
	isRemovable := o.Is(providerConfigType) || o.Is(associationType)
	isBeingRemoved := isRemovable && !xr.IsEnding(in.found[keyNamespace])
	return xr.Evidence{
		NamesOrder:            o.Metadata.Annotations[annotationTenant] == in.order.Name && !isAnotherTeams,
		StaysWhileTerminating: isObserved && in.order.Controls(o) && !isBeingRemoved,
	}
}

func (in *inputs) isForeign(key string) bool { return in.Objects[key].Ownership == xr.Foreign }

func (in *inputs) namespaceIsLeaving() bool {
	ownership := in.Objects[keyNamespace].Ownership
	return ownership == xr.Terminating || ownership == xr.EarlierOrders
}

// isImported reports whether the namespace was there first.
func (in *inputs) isImported() bool {
	ns := in.found[keyNamespace]
	wasImported := ns != nil && ns.Metadata.Annotations[annotationImported] == "true"
	return wasImported || in.isForeign(keyNamespace)
}

func (in *inputs) retains() bool {
	return in.order.Spec.Retains() || in.isImported() || len(in.holders) > 0
}

const toKeepNamespace = "To keep the namespace, remove its metadata.ownerReferences."

// checkNamespace stops an order that may not have its namespace.
func (in *inputs) checkNamespace() {
	ns, name := in.found[keyNamespace], in.order.Name
	wait := func(message string) { in.Wait = xr.Condition{Reason: xr.Creating, Message: message} }
	refuse := func(format string, args ...any) { in.Faults.Addf("metadata.name", format, args...) }
	switch {
	case in.namespaceIsLeaving() && ns.Terminating():
		wait("Waiting for Kubernetes to finish deleting the earlier namespace of this name. " + ifNamespaceStays)
	case in.namespaceIsLeaving() && len(in.holders) > 0:
		wait("Kubernetes tries to delete the namespace of an earlier order, but it has " + fault.AllOf(in.holders) + ". " + toKeepNamespace)
	case in.namespaceIsLeaving():
		wait("Waiting for Kubernetes to release or delete the namespace of an earlier order. If this lasts, something refuses " +
			"the deletion, such as a bucket's deletionProtection. " + toKeepNamespace)
	case in.runsCrossplane:
		refuse("Crossplane runs in the namespace %s: choose another name", name)
	case in.Objects.Own(keyNamespace) == nil && in.reachesAllTenants():
		refuse("%s is in the setting ingressNamespaces, so the team's pods could reach every tenant: choose another name", fault.Quote(name))
	case !in.isForeign(keyNamespace):
	case !ns.IsUnowned():
		refuse("the namespace %s belongs to the %s %s: choose another name, or release it there first", name, ns.Controller().Kind, ns.Controller().Name)
	case !in.settings.MayImport(name):
		refuse("the namespace %s exists%s: choose another name. To take it over, add it to the setting importable", name, whose(ns))
	case !in.order.Spec.TakeOver:
		in.Wait = xr.Condition{Reason: xr.TakeOverRequired, Message: takeOverMessage(in)}
	}
}

func whose(ns *xr.Object) string {
	if team := ns.Metadata.Labels[labelTeam]; team != "" {
		return ", and belongs to the team " + team
	}
	return " already"
}

// takeOverMessage lists all that would change for the namespace's workloads.
func takeOverMessage(in *inputs) string {
	ns, s, t := in.found[keyNamespace], in.settings, in.settings.Tier
	changes := []string{
		"the group " + s.Group + " gets access to its workloads, Secrets and orders",
		fmt.Sprintf("new pods must meet Pod Security %s (now: %s)", s.PodSecurity, podSecurityOf(ns.Metadata.Labels)),
		"its pods accept traffic only from " +
			strings.Join(admitted(in.order.Name, slices.Concat(in.order.Spec.AllowIngressFrom, s.IngressNamespaces)), ", ") +
			", and from what its own NetworkPolicies admit",
		"it gets the quota " + amounts(in.hard()),
		"a new container without a memory limit gets " + t.ContainerMemoryLimit.String(),
		"the team cannot use externalIPs or the system's priority classes",
	}
	if replaced := in.replacedLabels(); len(replaced) > 0 {
		changes = append(changes, "these labels are replaced: "+strings.Join(replaced, ", "))
	}
	if config := in.found[keyProviderConfig]; config != nil {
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
		in.order.Name, whose(ns), strings.Join(changes, "; "))
}
