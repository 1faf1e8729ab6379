package configmapsync

import (
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every answer for an order that is not planned is in this file.

// stop returns the answer for an order that cannot be planned, or nil.
func stop(k *known) *xr.Result {
	var result *xr.Result
	switch problem := k.settings.Problem(); {
	case problem != "":
		result = refuse(k, xr.InvalidSettings, problem)
	case k.orderFaults.Any():
		result = refuse(k, xr.InvalidOrder, k.orderFaults.String())
	case k.pending:
		// Crossplane throws this answer away. Even so, it must not delete anything.
		result = hold(k, xr.WaitingForLookups)
	case k.faults.Any():
		// This is never fatal: Crossplane would then not watch the source and the namespaces.
		result = hold(k, onHold(k, xr.InvalidOrder, k.faults.String()))
	default:
		return nil
	}
	result.Details = k.details()
	return result
}

// refuse is fatal only for an order that has never run.
func refuse(k *known, reason xr.Reason, message string) *xr.Result {
	if len(k.Observed) == 0 && len(k.order.Refs) == 0 && k.order.Status.OnDelete == "" {
		return xr.Fatal(reason, message)
	}
	return hold(k, onHold(k, reason, message))
}

func onHold(k *known, reason xr.Reason, message string) xr.Condition {
	if len(k.copies) > 0 {
		message += ". The order is on hold: every copy stays as it is, and retention still takes effect."
	}
	return xr.Condition{Reason: reason, Message: message}
}

// hold sends the copies as they are. Retention can go on, but never off.
func hold(k *known, condition xr.Condition) *xr.Result {
	send := make(map[string]xr.Desired, len(k.copies))
	for namespace, c := range k.copies {
		// Adopting a copy that nobody owns would let it go with a faulty order.
		if c.key == "" && (c.IsUnowned() || c.Terminating()) {
			continue
		}
		m := c.unchanged(k.order.Name)
		if k.order.Spec.RetainOnDelete && k.namespaces[namespace] != nil {
			m.keeper = k.namespaces[namespace]
		}
		send[k.keyFor(namespace)] = xr.Desired{Manifest: m.encode(), Ready: true}
	}
	return &xr.Result{Condition: condition, Resources: send, Status: pbstruct.Encode(k.status()), Ready: k.order.WasReady && len(send) > 0}
}
