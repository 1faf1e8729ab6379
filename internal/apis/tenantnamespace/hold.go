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
		return withFaults(xr.Fatal(xr.InvalidOrder, faults.String()), k, faults)
	case k.pending:
		// Crossplane throws this answer away. After a fatal one, it would not fetch anything.
		return withFaults(hold(k, xr.WaitingForLookups), k, k.orderFaults)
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
		return withFaults(xr.Fatal(reason, message), k, faults)
	}
	message += ". The order is on hold. Retention and removed access still take effect."
	return withFaults(hold(k, xr.Condition{Reason: reason, Message: message}), k, faults)
}

// hasNamespace does not count one that a new order has only found.
func (k *known) hasNamespace() bool {
	ns := k.own(keyNamespace)
	return k.order.Controls(ns) || ns != nil && k.observed[keyNamespace] != nil && !k.runsCrossplane
}

func withFaults(result *xr.Result, k *known, orderFaults fault.List) *xr.Result {
	d := &result.Details
	d.InputFaults, d.SettingsFaults, d.OrderFaults = k.settingsState.InputFaults, k.settingsState.ConfigFaults, orderFaults
	return result
}

// hold sends what it observes. It only makes that safer: retention goes on, and access that the order no longer gives comes off.
func hold(k *known, condition xr.Condition) *xr.Result {
	send := map[string]xr.Desired{}
	for key, o := range k.found {
		// What is only found may just have been deleted.
		if k.own(key) == nil || !k.order.Controls(o) && !k.hasNamespace() || k.observed[key] == nil && k.part(key).Type == associationType {
			continue
		}
		if manifest := k.held(key, o); manifest != nil {
			send[key] = xr.Desired{Manifest: manifest, Ready: o.Live(), Observed: o}
		}
	}
	_, hasAccess := send[keyAccess]
	return &xr.Result{
		Condition: condition, Resources: send, Status: pbstruct.Encode(k.status(send, condition.Reason)),
		Ready: k.order.WasReady && hasAccess && k.own(keyNamespace).Live(),
	}
}

// held returns the manifest of one object of an order on hold, or nil if the object must go.
func (k *known) held(key string, o *xr.Object) *structpb.Struct {
	p := k.part(key)
	manifest := p.kept(o)
	switch key {
	case keyNamespace:
		if manifest = k.keptNamespace(); k.retains() || o.IsOwnedBy(o) || o.IsUnowned() {
			return xr.OwnedBy(manifest, o)
		}
	case keyAccess, keySettingsReader:
		// A restored binding is sent once, because Crossplane deletes only what it controls.
		if !k.orderFaults.Has("spec.team") && o.Metadata.Labels[labelTeam] != k.order.Spec.Team && !o.IsUnowned() {
			return nil
		}
	case keyPolicy:
		if !k.orderFaults.Has("spec.allowIngressFrom") {
			manifest = networkPolicy(p, slices.DeleteFunc(admittedBy(o.Raw), func(name string) bool { return !slices.Contains(k.listedNamespaces(), name) }))
		}
	}
	return p.owned(manifest, k.found[keyNamespace])
}
