package objectbucket

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/permissions"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every answer for an order that is not planned is in this file.

// stopEarly returns the answer for an order that cannot even be checked, or nil.
func stopEarly(k *known) *xr.Result {
	settings := xr.SettingsState{Config: k.layers.Input.EnvironmentConfig, IsMissing: k.settingsAreMissing, InputFaults: k.inputFaults, ConfigFaults: k.settingsFaults}
	switch problem := settings.Problem(); {
	case k.untrusted.Any():
		faults := fault.Join(k.untrusted, k.orderFaults)
		return withDetails(xr.Fatal(xr.InvalidOrder, faults.String()), k, k.orderFaults)
	case problem != "":
		return refuse(k, xr.InvalidSettings, problem, k.orderFaults)
	case k.pending:
		return waitForLookups(k)
	default:
		return nil
	}
}

// Crossplane throws this answer away. Even so, it must not delete anything.
func waitForLookups(k *known) *xr.Result {
	return withDetails(hold(k, xr.WaitingForLookups, fault.List{}), k, k.orderFaults)
}

// refuse answers an order that has faults, or whose settings have. That is fatal
// only while the order has nothing to protect.
func refuse(k *known, reason xr.Reason, message string, faults fault.List) *xr.Result {
	switch {
	case k.hasSomethingToProtect():
		message += ". The order is on hold."
		if k.IsProven(k.Objects[composed.KeyBucket]) {
			message += " Retention, deletion protection and removed grants still take effect."
		}
		if awaited := k.awaiting(nil); len(awaited) > 0 {
			message += " It refers to these objects, which are missing: " + strings.Join(awaited, ", ") + "."
		}
		message = strings.Join(append([]string{message}, k.losses()...), " ")
		return withDetails(hold(k, xr.Condition{Reason: reason, Message: message}, faults), k, faults)
	case k.pending && !k.FromFiles:
		// After a fatal result Crossplane would not fetch them, and they may show such an object.
		return waitForLookups(k)
	default:
		return withDetails(xr.Fatal(reason, message), k, faults)
	}
}

func (k *known) hasSomethingToProtect() bool {
	// An import always asks for retention. Without a status it could not be deleted,
	// and it needs no reference to know its bucket.
	restoredImport := k.Order.Spec.ExistingBucket != nil && len(k.Missing.Buckets()) > 0
	return restoredImport || k.hasStatus() || len(k.Strays) > 0 ||
		k.Objects.Any((*composed.Object).IsStorage)
}

// hold sends what it observes. It only makes that safer: retention and deletion
// protection go on, purging and grants come off, and copies stop changing the bucket.
func hold(k *known, condition xr.Condition, faults fault.List) *xr.Result {
	send, first := k.kept(nil), k.Objects[composed.KeyBucket]
	withdrawal := permissions.Withdrawal{Order: k.Order, Settings: k.Settings, First: first}
	if k.SettingsAreUnknown {
		withdrawal.Settings = nil
	}
	for key, o := range k.Objects {
		if o.Key.IsOurs() || k.earlier[key] == nil {
			send[key] = xr.Desired{Manifest: k.withLoss(key, k.held(o, withdrawal)), Ready: o.Live(), Observed: &o.Object}
		}
	}

	manages := k.IsProven(first) || k.Objects.ManagesBucket()
	switch u := usage(k); {
	case k.Order.Spec.DeletionProtection && u.Observed == nil && manages:
		send[u.Key] = xr.Desired{Manifest: u.Manifest, Ready: true}
	case !k.Order.Spec.DeletionProtection && !manages && !k.pending && u.Observed != nil && !u.Observed.IsUnowned():
		// Such an order may never leave its hold, and deleting it changes no bucket.
		delete(send, u.Key)
	}
	if manifest := k.lostPolicy(withdrawal); manifest != nil {
		send[composed.KeyPolicy] = xr.Desired{Manifest: manifest, Ready: true}
	}
	return &xr.Result{
		Condition: condition,
		Resources: send,
		Status:    pbstruct.Encode(k.statusOnHold(send, faults)),
		Ready:     k.Order.WasReady && first.BucketExists() && !k.IsCopy(first, nil),
	}
}

// held returns the manifest of one object of an order on hold.
func (k *known) held(o *composed.Object, withdrawal permissions.Withdrawal) *structpb.Struct {
	manifest := o.KeepWhole()
	if o.Key.IsOurs() {
		manifest = o.Keep()
	}
	first, restored := withdrawal.First, o.IsRestored(k.Order)
	mustObserve := k.MustObserve(o, first)
	if o.IsStorage() && restored {
		manifest = xr.Annotated(manifest, composed.AnnotationRestored, k.Order.UID)
	}
	if o.IsStorage() && o.NamedOrder() == "" && !mustObserve && (!restored || first.Manages()) {
		manifest = xr.Annotated(manifest, composed.AnnotationOrder, k.Order.ID())
	}
	switch {
	case o.Spec.ForProvider == nil:
		return manifest
	case mustObserve:
		if o.Manages() {
			manifest = xr.Annotated(manifest, composed.AnnotationSuspended, k.Order.UID)
		}
		return xr.WithPolicies(manifest, xr.ObserveOnly)
	case o.IsSuspended(k.Order) && !k.pending && o.Key.IsUser():
		manifest = xr.WithPolicies(manifest, xr.ManageAll)
	case o.IsSuspended(k.Order) && !k.pending, o.Bucket != nil && o.MayDelete() && k.Order.Spec.Retains():
		manifest = xr.WithPolicies(manifest, xr.NeverDelete)
	}
	return pbstruct.SetObject(manifest, withdrawal.From(o), "spec", "forProvider")
}

// lostPolicy returns a BucketPolicy if that object is gone while S3 has a grant that has ended.
func (k *known) lostPolicy(withdrawal permissions.Withdrawal) *structpb.Struct {
	first := withdrawal.First
	if k.Backend != composed.AWS || k.pending || k.Objects[composed.KeyPolicy] != nil || !first.BucketExists() || !k.IsProven(first) {
		return nil
	}
	inForce := first.Bucket.State.Policy
	if doc, changed := withdrawal.Policy(inForce, inForce, first.Bucket.State.ARN, false); changed {
		return s3.PolicyBeside(first, k.Missing, doc)
	}
	return nil
}
