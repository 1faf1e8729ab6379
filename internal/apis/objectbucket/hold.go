package objectbucket

import (
	"maps"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/permissions"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (in *inputs) withdrawal() permissions.Withdrawal {
	w := permissions.Withdrawal{Order: in.Order, First: in.Objects[composed.KeyBucket]}
	if in.state.Settings.AreUsable() {
		w.Settings = in.Settings
	}
	return w
}

func (in *inputs) Hold() xr.Hold {
	h, first := xr.Hold{Beside: in.kept(nil), Report: in.reportOnHold}, in.Objects[composed.KeyBucket]
	if in.IsProven(first) {
		h.StillApplies = "Retention, deletion protection and removed grants still take effect."
	}
	if !in.state.Objects.HasObjects() {
		return h
	}
	manages := in.IsProven(first) || in.Objects.ManagesBucket()
	switch u := in.usage(); {
	case in.Order.Spec.DeletionProtection && u.Observed == nil && manages:
		h.Beside[u.Key] = xr.Desired{Manifest: u.Manifest, Ready: true}
	case !in.Order.Spec.DeletionProtection && !manages && !in.state.IsPending && u.Observed != nil &&
		!u.Observed.IsUnowned():
		// Such an order may never leave its hold, and deleting it changes no bucket.
		h.LetGo = []string{u.Key}
	}
	if in.backend.Revoke != nil && !in.state.IsPending && first.BucketExists() && in.IsProven(first) {
		maps.Copy(h.Beside, in.backend.Revoke(in.withdrawal(), in.Objects, in.Missing))
	}
	return h
}

func (in *inputs) reportOnHold(p xr.Progress) xr.Report {
	first := in.Objects[composed.KeyBucket]
	// A template's order, or one whose ConfigMap is someone else's, cannot show it again.
	wasSetUp := in.Order.WasReady || in.showsSetUp()
	report := xr.Report{
		Status: pbstruct.Encode(in.statusOnHold(p)), IsUsable: wasSetUp && first.BucketExists() && !in.IsCopy(first, nil),
	}
	if awaited := in.awaiting(nil); len(awaited) > 0 {
		report.Notes = []string{"It refers to these objects, which are missing: " + strings.Join(awaited, ", ") + "."}
	}
	report.Notes = append(report.Notes, in.losses()...)
	return report
}

// showsSetUp goes by the ConfigMap, which comes only once all else is ready, and by what may have failed since.
func (in *inputs) showsSetUp() bool {
	isFailing := func(o *composed.Object) bool { return o.IsStorage() && o.Problem() != "" }
	grants := func(o *composed.Object) bool { return o.Key.Type == composed.PolicyType || o.Key.IsUser() }
	lacksGrants := len(in.Order.Spec.Access) > 0 && !in.Objects.Any(grants)
	return in.Objects[composed.KeyConfigMap] != nil && !lacksGrants && !in.Objects.Any(isFailing)
}

// Tighten turns retention on, ends purging and grants, and keeps copies from changing the bucket.
func (in *inputs) Tighten(key string, _ *xr.Object) *structpb.Struct {
	return in.withLoss(key, in.tighten(in.Objects[key]))
}

func (in *inputs) tighten(o *composed.Object) *structpb.Struct {
	manifest := o.KeepWhole()
	if o.Key.IsOurs() {
		manifest = o.Keep()
	}
	first, restored := in.Objects[composed.KeyBucket], o.IsRestored(in.Order)
	mustObserve := in.MustObserve(o, first)
	if o.IsStorage() && restored {
		manifest = xr.Annotated(manifest, composed.AnnotationRestored, in.Order.UID)
	}
	isKnownAsOurs := !restored || first.Manages()
	if o.IsStorage() && o.NamedOrder() == "" && !mustObserve && isKnownAsOurs {
		manifest = xr.Annotated(manifest, composed.AnnotationOrder, in.Order.ID())
	}
	switch {
	case o.Spec.ForProvider == nil:
		return manifest
	case mustObserve:
		if o.Manages() {
			manifest = xr.Annotated(manifest, composed.AnnotationSuspended, in.Order.UID)
		}
		return xr.WithPolicies(manifest, xr.ObserveOnly)
	case o.IsSuspended(in.Order) && !in.state.IsPending && o.Key.IsUser():
		manifest = xr.WithPolicies(manifest, xr.ManageAll)
	case o.IsSuspended(in.Order) && !in.state.IsPending, o.Bucket != nil && o.MayDelete() && in.Order.Spec.Retains():
		manifest = xr.WithPolicies(manifest, xr.NeverDelete)
	}
	if o.ObservesOnly() || !o.IsStorage() {
		return manifest
	}
	return pbstruct.SetObject(manifest, backendWith(o).Withdraw(in.withdrawal(), o), "spec", "forProvider")
}
