package s3

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

type notificationParameters struct {
	EventBridge bool `json:"eventbridge"`

	targetLists
}

// S3 has one document for all of a bucket's notifications, and a Bucket's status
// does not show it. So this part looks before it writes, never writes over
// someone's targets, and goes once it is off.
func planNotification(b *bucket) *desired {
	observed := b.observed(composed.KeyNotification)
	events, targets := b.options.Events, targetsFor(b.options.Notifications)
	wanted := events || len(targets) > 0
	if observed == nil && !wanted {
		return nil
	}
	id := func(t target) string { return t.ID }
	d := want(notificationParameters{events, listsOf(targets, observed)}, func(got notificationParameters) bool {
		ours := slices.DeleteFunc(got.all(), func(t target) bool { return !t.isOurs() })
		leftToOthers := !events && len(ours) < len(got.all())
		eventsMatch := got.EventBridge == events || leftToOthers
		return eventsMatch && sameIDs(idsOf(ours, id), idsOf(targets, id))
	})
	if wanted {
		d.controls = []string{"S3.11"}
	}
	if observed == nil {
		d.looksFirst = true
		return d
	}

	inForce := targetsIn(observed.Status.AtProvider).all()
	// A target that the order lists too only gets another ID.
	isListed := func(t target) bool { return slices.ContainsFunc(targets, t.isLike) }
	others := othersAmong(slices.DeleteFunc(slices.Clone(inForce), isListed))
	isDone, hasOurs := d.confirms(observed.Status.AtProvider), slices.ContainsFunc(inForce, target.isOurs)
	if !events && len(targets) > 0 && !isDone && observed.ObservesOnly() &&
		pbstruct.IsTrue(observed.Status.AtProvider, "eventbridge") && !observed.IsSuspended(b.in.Order) {
		others = append(others, "EventBridge")
	}
	switch wouldWrite := wanted || observed.MayDelete() || hasOurs; {
	case len(others) > 0 && wouldWrite:
		if d.observes = true; !isDone {
			b.refuseToReplace(others, len(targets) > 0 || hasOurs)
			d.controls, d.confirms = nil, confirmsAlways
		}
	case !wanted && !observed.MayDelete():
		sent := pbstruct.As[notificationParameters](observed.Spec.ForProvider)
		isOff := isDone && !sent.EventBridge && len(sent.all()) == 0 && !observed.ProviderIsBehind()
		isUnused := !observed.Manages() && len(inForce) == 0
		if len(others) > 0 || isOff || isUnused {
			return nil
		}
	case observed.ObservesOnly() && observed.Reported("bucket") == "" && !observed.FoundNothing():
		d.looksFirst = true
	default:
		if now := provenBy(inForce, targets); len(now) < len(targets) {
			d.interim = pbstruct.Encode(notificationParameters{events, listsOf(now, observed)})
		}
	}
	return d
}

func (b *bucket) refuseToReplace(others []string, aboutTargets bool) {
	switch {
	case aboutTargets:
		b.refused.Addf("spec.notifications", "cannot be changed in S3 without replacing the bucket's other notifications%s: list them here just as they are, or ask their owner to remove them. For EventBridge, set spec.events", backend.Listed(others))
	case b.options.Events:
		b.refused.Addf("spec.events", "true would replace the bucket's other notifications%s: remove spec.events, or ask their owner to turn on EventBridge in that configuration", backend.Listed(others))
	}
}
