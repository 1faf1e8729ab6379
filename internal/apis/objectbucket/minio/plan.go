// Package minio plans the managed resources of an order for provider-objectbucket-minio:
// one Bucket, and a User for each service account. It only computes.
package minio

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/permissions"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Backend is that of the Composition objectbucket-minio. The chart's policies/minio.yaml repeats its Fields and
// its Check for the API server, but for the size of a policy.
var Backend = &backend.Backend{
	Provider: composed.MinIO,
	Settings: settings.Variant{Kind: v1beta1.MinIOKind, ProviderConfig: "minio-platform", Decode: decodeSettings},
	Fields: fault.Fields{
		"costCenter": nil, "region": nil, "retainOnDelete": nil, "deletionProtection": nil, "forceDestroy": nil, "tags": nil,
		"objectLock": nil, "existingBucket": nil, "takeOver": nil,
		"versioning": {"enabled": nil, "keepOldVersionsDays": nil},
		"lifecycle":  {"prefix": nil, "expireAfterDays": nil},
		"access":     {"serviceAccount": nil, "namespace": nil, "level": nil, "prefix": nil},
	},
	Check: check, NamedParts: userNames, Plan: newPlan, Remedies: remedies, Withdraw: withdraw, Compare: Compare,
	Unique:    secrets,
	CanReturn: func(composed.Objects) []xr.Type { return []xr.Type{composed.UserType} },
	ARN:       func(bucket composed.Identity) string { return arnPrefix + bucket.Name },
}

func withdraw(w permissions.Withdrawal, o *composed.Object) *structpb.Struct {
	if o.Key.IsUser() {
		return withinGrants(o, w.Order)
	}
	if o.Bucket == nil {
		return o.Spec.ForProvider
	}
	forProvider := w.FromBucket(o)
	if w.EndsLockMode(o, pbstruct.Text(forProvider, "objectLock", "mode")) {
		return pbstruct.SetText(forProvider, string(order.Governance), "objectLock", "mode")
	}
	return forProvider
}

func newPlan(in *backend.Input) (*backend.Plan, fault.List) {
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
		if b.in.Order.IsFromFiles() {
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
