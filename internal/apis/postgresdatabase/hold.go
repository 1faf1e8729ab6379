package postgresdatabase

import (
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// refuse puts an order on hold. It is fatal only while the order has no resources.
func refuse(k *known, reason xr.Reason, message string, faults fault.List) *xr.Result {
	if !k.hasResources() {
		return xr.Fatal(reason, message).WithFaults(&k.settings, faults)
	}
	message += ". The order is on hold. Retention and deletion protection still take effect."
	return hold(k, xr.Condition{Reason: reason, Message: message}).WithFaults(&k.settings, faults)
}

// wait is a hold without a fault. A fatal result would leave Crossplane without a watch.
func wait(k *known, reason xr.Reason, message string) *xr.Result {
	return hold(k, xr.Condition{Reason: reason, Message: message}).WithFaults(&k.settings, fault.List{})
}

// hold sends what it observes, and only makes that safer.
func hold(k *known, condition xr.Condition) *xr.Result {
	send, health := map[string]xr.Desired{}, k.site.Health(k.own)
	if k.hasResources() {
		for key, o := range k.found {
			if s := k.standing(key); s == ours || s == copied {
				k.holdObject(send, key, o, s == copied)
			}
		}
		k.holdProtection(send)
		k.holdSecrets(send, health.Connection)
	}
	status := k.status(send, condition.Reason, health.Connection != nil && !k.awaitsRestore())
	if health.IsDown && k.hasPublished() {
		condition.Message += " " + isDown
	}
	isUsable := k.own[k.backend.DatabaseKey] != nil && status.SecretName != "" && !health.IsDown && !health.RefusesLogins
	return &xr.Result{Condition: condition, Resources: send, Status: pbstruct.Encode(status), Ready: isUsable}
}

// holdSecrets lets a new password through, because the server takes it whatever the order says.
func (k *known) holdSecrets(send map[string]xr.Desired, c *backend.Connection) {
	for _, key := range []string{keySecret, keyRestoreSecret} {
		sent, isSent := send[key]
		isWithheld := key == keySecret && k.withholdsSecret()
		if !isSent || c == nil || isWithheld {
			continue
		}
		// A variable that only the settings can give stays.
		for variable, value := range encodedVariables(*c) {
			sent.Manifest = pbstruct.SetText(sent.Manifest, value, "data", variable)
		}
		send[key] = sent
	}
}

func (k *known) holdObject(send map[string]xr.Desired, key string, o *xr.Object, isCopy bool) {
	manifest := o.Keep()
	if staysWithDatabase(key) {
		care := backend.Care{Retain: k.retains(), Protect: k.order.Spec.DeletionProtection, ObserveOnly: isCopy}
		if manifest = k.site.Hold(key, o, care); manifest == nil {
			return
		}
		// An object without a controller was retained or restored. A faulty order must not make it deletable.
		if care.Retain || isCopy || o.IsUnowned() || keeperOf(o) != nil {
			manifest = k.retained(manifest, o)
		}
	}
	send[key] = xr.Desired{Manifest: manifest, Ready: o.Live(), Observed: o}
}

// holdProtection switches deletion protection on. It ends only for an order that has no database
// of its own, and whose way out is to be deleted.
func (k *known) holdProtection(send map[string]xr.Desired) {
	usage, isProtected := k.found[keyUsage], k.order.Spec.DeletionProtection
	mustGo := k.presence() == order.Missing || len(k.withStanding(copied)) > 0
	switch {
	case isProtected && usage == nil && !k.pending:
		send[keyUsage] = xr.Desired{Manifest: k.marked(k.protection().Manifest)}
	case !isProtected && mustGo && !k.pending && !k.orderFaults.Has("spec.deletionProtection") && k.canDelete(keyUsage):
		delete(send, keyUsage)
	}
}
