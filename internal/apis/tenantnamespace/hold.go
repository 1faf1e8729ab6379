package tenantnamespace

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// stopEarly returns the answer for an order that cannot even be checked, or nil.
func stopEarly(k *known) *xr.Result {
	switch problem := k.settingsState.Problem(); {
	case k.untrusted.Any():
		faults := fault.Join(k.untrusted, k.orderFaults)
		return xr.Fatal(xr.InvalidOrder, faults.String()).WithFaults(&k.settingsState, faults)
	case k.pending:
		// Crossplane throws this answer away. After a fatal one, it would not fetch anything.
		return hold(k, xr.WaitingForLookups).WithFaults(&k.settingsState, k.orderFaults)
	case problem != "":
		return refuse(k, xr.InvalidSettings, problem, k.orderFaults)
	case k.orderFaults.Any():
		return refuse(k, xr.InvalidOrder, k.orderFaults.String(), k.orderFaults)
	default:
		return nil
	}
}

// refuse is the one path of every fault. It is fatal only while the order has no namespace.
func refuse(k *known, reason xr.Reason, message string, faults fault.List) *xr.Result {
	if !k.hasNamespace() {
		return xr.Fatal(reason, message).WithFaults(&k.settingsState, faults)
	}
	message += ". The order is on hold. Retention and removed access still take effect."
	return hold(k, xr.Condition{Reason: reason, Message: message}).WithFaults(&k.settingsState, faults)
}

// hasNamespace does not count one that a new order has only found.
func (k *known) hasNamespace() bool {
	ns := k.own(keyNamespace)
	return k.order.Controls(ns) || ns != nil && k.observed[keyNamespace] != nil
}

// hold sends what it observes. It only makes that safer: retention goes on, and access that the order or the settings no longer give comes off.
func hold(k *known, condition xr.Condition) *xr.Result {
	send := map[string]xr.Desired{}
	for key, o := range k.found {
		// What is only found may just have been deleted.
		isFoundAssociation := k.observed[key] == nil && o.Is(associationType)
		mayBeGone := isFoundAssociation || k.isBeingRemoved(o)
		if k.own(key) != nil && (k.order.Controls(o) || k.hasNamespace()) && !mayBeGone {
			send[key] = xr.Desired{Manifest: k.held(key, o), Ready: o.Live(), Observed: o}
		}
	}
	hasAccess := groupIn(send[keyAccess].Manifest) != ""
	return &xr.Result{
		Condition: condition, Resources: send, Status: pbstruct.Encode(k.status(send, condition.Reason)),
		Ready: k.order.WasReady && hasAccess && k.own(keyNamespace).Live(),
	}
}

// held returns the manifest of one object of an order on hold.
func (k *known) held(key string, o *xr.Object) *structpb.Struct {
	p := k.part(key)
	manifest := p.kept(o)
	switch key {
	case keyNamespace:
		if manifest = k.keptNamespace(); k.retains() || o.IsOwnedBy(o) || o.IsUnowned() {
			return xr.OwnedBy(manifest, o)
		}
	case keyAccess, keySettingsReader:
		// Leaving it out would not do, because Crossplane deletes only what it observes and controls.
		if k.hasLostAccess(o) {
			return pbstruct.Set(manifest, structpb.NewListValue(&structpb.ListValue{}), "subjects")
		}
	case keyPolicy:
		if !k.orderFaults.Has("spec.allowIngressFrom") {
			manifest = narrowed(p, o, k.order.Spec.AllowIngressFrom)
		}
	case keyPlatformPolicy:
		if k.hasSettings {
			manifest = narrowed(p, o, k.settings.IngressNamespaces)
		}
	}
	return p.owned(manifest, k.found[keyNamespace])
}

func (k *known) hasLostAccess(binding *xr.Object) bool {
	group := groupIn(binding.Raw)
	if group == "" || k.orderFaults.Has("spec.team") {
		return false
	}
	return binding.Metadata.Labels[labelTeam] != k.order.Spec.Team || k.hasSettings && group != k.settings.Group
}

func narrowed(p part, policy *xr.Object, allowed []string) *structpb.Struct {
	return networkPolicy(p, slices.DeleteFunc(admittedBy(policy.Raw), func(name string) bool { return !slices.Contains(allowed, name) }))
}
