package s3

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// resource returns the Bucket object.
func (b *bucket) resource() xr.Resource {
	m, spec := b.in.NewBucket(composed.BucketType, b.Identity), &b.in.Order.Spec
	parameters := composed.BucketParameters{
		Region: b.Region, Tags: b.tags(), ForceDestroy: spec.ForceDestroy && !spec.Retains(),
	}
	b.inherit(&m, &parameters)
	m.Spec.ForProvider = pbstruct.Encode(parameters)

	observed := b.observed(composed.KeyBucket)
	r := xr.Resource{Key: b.key(composed.KeyBucket), Observed: observed.Generic(), Confirmed: observed.BucketExists()}
	if b.replicaRegion != "" {
		// The first bucket may never come to exist.
		r.After = []string{composed.KeyBucket}
	}
	if b.observesOnly() {
		r.Confirmed = r.Confirmed && !b.mustLook
		m.Spec.ManagementPolicies = xr.ObserveOnly
		m.Spec.ForProvider = pbstruct.SetText(nil, b.Region, "region")
	}
	r.Manifest = pbstruct.Encode(m)
	return r
}

func (b *bucket) tags() map[string]string {
	return b.in.Tags(b.in.Mode == composed.Managed || b.replicaRegion != "")
}

func (b *bucket) tagsArePending() bool {
	o, planned, inAWS := b.in.Order, b.tags(), b.state().Tags
	for key, value := range planned {
		if len(inAWS) > 0 && inAWS[key] != value {
			return true
		}
	}
	// The status keeps a removed tag for ever. We can only know that the tag has
	// left the spec, and that the provider has seen this. A tag that stays in the
	// spec after the first run for an edit is someone else's.
	observed := b.observed(composed.KeyBucket)
	justEdited := o.Status.ProvisionedGeneration != 0 && o.Status.ProvisionedGeneration != o.Generation
	for key := range inAWS {
		if _, ok := planned[key]; ok || tags.IsReserved(key) {
			continue
		}
		_, isSent := observed.Bucket.Sent.Tags[key]
		isLeavingSpec, isLeavingS3 := isSent && justEdited, !isSent && observed.ProviderIsBehind()
		if isLeavingSpec || isLeavingS3 {
			return true
		}
	}
	return false
}
