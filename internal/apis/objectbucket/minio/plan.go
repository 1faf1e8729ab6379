// Package minio plans the managed resources of an order for provider-objectbucket-minio:
// one Bucket, and a User for each service account. It only computes.
package minio

import (
	"cmp"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// NewPlan plans an order. The plan must not be used if there are faults.
func NewPlan(in *backend.Input) (*backend.Plan, fault.List) {
	var faults fault.List
	b, p := newBucket(in), &backend.Plan{}
	if in.Mode == composed.Managed {
		b.check(&faults)
	} else {
		p.TakeOver = b.takeOver()
	}
	if in.Order.Spec.ObjectLock != nil && !b.canBeLocked() {
		p.Refused.Addf("spec.objectLock", lockComesTooLate)
	}
	p.Resources, p.Notes, p.Variables = []xr.Resource{b.resource()}, b.notes(), b.variables()
	addUsers(in, p)
	return p, faults
}

// variables tell an S3 client where the server is. Only the provider knows that.
func (b *bucket) variables() map[string]string {
	all := map[string]string{"AWS_ENDPOINT_URL_S3": b.state.Endpoint, "AWS_REGION": b.state.ServerRegion}
	for name, reported := range all {
		if b.in.FromFiles {
			reported = cmp.Or(reported, "(from the ProviderConfig)")
		}
		// A restored Bucket has no status yet.
		if last := b.in.Objects[composed.KeyConfigMap]; last != nil {
			reported = cmp.Or(reported, pbstruct.Text(last.Raw, "data", name))
		}
		all[name] = reported
	}
	return all
}
