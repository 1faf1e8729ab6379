package s3

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

type notificationParameters struct {
	EventBridge bool `json:"eventbridge"`
}

// S3 has one document for all of a bucket's notifications, and a Bucket's status
// does not show it. So this part looks before it writes, never writes over
// someone's targets, and goes once it is off.
func planNotification(b *bucket) *desired {
	observed, wanted := b.observed(composed.KeyNotification), b.options.Events
	d := wantExactly(notificationParameters{EventBridge: wanted})
	if wanted {
		d.controls = []string{"S3.11"}
	}
	if observed == nil {
		d.looksFirst = true
		return when(wanted, d)
	}

	isDone, targets := d.confirms(observed.Status.AtProvider), targetsIn(observed)
	switch {
	case !wanted && !observed.MayDelete():
		isOff := isDone && !pbstruct.At(observed.Spec.ForProvider, "eventbridge").GetBoolValue() && !observed.ProviderIsBehind()
		return when(observed.Manages() && len(targets) == 0 && !isOff, d)
	case len(targets) > 0:
		d.observes = true
		if wanted && !isDone {
			b.refused.Addf("spec.events", "true would replace the bucket's other notifications%s: remove spec.events, or ask their owner to turn on EventBridge in that configuration", listed(targets))
			d.controls, d.confirms = nil, confirmsAlways
		}
	case observed.ObservesOnly():
		d.looksFirst = observed.Reported("bucket") == "" && !observed.FoundNothing()
	}
	return d
}

func when(wanted bool, d *desired) *desired {
	if wanted {
		return d
	}
	return nil
}

// targetsIn returns the queues, topics and functions that a bucket notifies.
func targetsIn(o *composed.Object) []string {
	var targets []string
	for _, kind := range []string{"queue", "topic", "lambdaFunction"} {
		for _, v := range pbstruct.At(o.Status.AtProvider, kind).GetListValue().GetValues() {
			targets = append(targets, pbstruct.At(v.GetStructValue(), kind+"Arn").GetStringValue())
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}
