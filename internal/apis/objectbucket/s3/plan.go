// Package s3 plans the managed resources of an order's buckets for provider-aws-s3.
// It only computes. The gate decides what is sent now.
package s3

import (
	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Backend is that of the Composition objectbucket-aws.
var Backend = &backend.Backend{
	Provider: composed.AWS,
	Settings: settings.Variant{
		Kind: v1beta1.Kind, ProviderConfig: "aws-platform", Decode: func(l xr.Layer, _ *settings.Effective) *v1beta1.Rules {
			return &xr.DecodeLayer[v1beta1.Settings](l).Rules
		},
	},
	Fields: fault.Fields{
		"costCenter": nil, "region": nil, "retainOnDelete": nil, "deletionProtection": nil, "forceDestroy": nil, "tags": nil,
		"versioning": nil, "lifecycle": nil, "access": nil, "network": nil, "policies": nil, "encryption": nil, "cors": nil,
		"objectLock": nil, "events": nil, "notifications": nil, "replication": nil, "metrics": nil, "inventory": nil,
		"existingBucket": nil, "takeOver": nil,
	},
	Permit: permit, CanReturn: typesThatCanReturn, Plan: newPlan, Remedies: remedies,
	Withdraw: withdraw, Revoke: lostPolicy, HeldControls: heldControls, Compare: Compare,
	ARN: func(bucket composed.Identity) string { return aws.BucketARN(bucket.Region, bucket.Name) },
}

func heldControls(last *order.SecurityControls, sent xr.Progress, faults *fault.List) *order.SecurityControls {
	if faults.Has("spec.replication") || HasStoppedCopying(sent.Send[composed.KeyReplication].Manifest) {
		return last.Without("S3.7")
	}
	return last
}

// A planner adds to a plan.
type planner struct {
	backend.Plan

	// controls has the Security Hub controls that each key meets once it is ready.
	controls map[string][]string
}

func newPlan(in *backend.Input) (*backend.Plan, fault.List) {
	var faults fault.List
	p := &planner{controls: map[string][]string{}}
	p.Controls = p.metControls
	first := firstBucket(in, &faults, &p.Refused)
	p.TagsArePending = first.tagsArePending()
	if in.Mode != composed.Managed {
		p.TakeOver = takeOver(first)
	}
	if first.replica != nil {
		p.ReplicaKey = first.replica.key(composed.KeyBucket)
	}
	for _, b := range append([]*bucket{first}, replicas(first)...) {
		at := len(p.Resources)
		p.Resources = append(p.Resources, b.resource())
		for _, c := range composed.Configurations {
			if doubted := p.addConfiguration(b, c); doubted {
				p.Resources[at].StatusIsStale = true
			}
		}
	}
	if in.Mode == composed.Managed {
		p.Notes = append(p.Notes, first.notes()...)
	}
	return &p.Plan, faults
}

// notes tells of what the first bucket has or lacks, although its order does not say so.
func (b *bucket) notes() []string {
	var notes []string
	if retention := defaultRetention(b.state()); b.options.ObjectLock == nil && retention != "" {
		notes = append(notes, "The order has no spec.objectLock, but the bucket has Object Lock: it locks every new version ("+retention+"). To change that, set spec.objectLock.")
	}
	if b.options.ReceivesAccessLogs() && b.logBucket() != "" {
		notes = append(notes, "The bucket receives S3 access logs, so access to it is not logged.")
	}
	for _, rule := range b.state().Replication.Rules {
		if account := rule.Account(); account != "" && b.options.Replication == nil &&
			b.observed(composed.KeyReplication) == nil {
			notes = append(notes, "At the provider's last poll, S3 had a rule that copies objects to "+rule.Destination.ARN+" in the account "+account+
				". If this note stays for ten minutes, the platform team can end that: aws s3api delete-bucket-replication --bucket "+b.Name+".")
		}
	}
	if b.inheritsRetention() && !b.options.Retains() {
		notes = append(notes, "The bucket is retained, as under the earlier Composition, until spec.takeOver is true.")
	}
	return notes
}
