package s3

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

type policyParameters struct {
	Policy string `json:"policy"`
}

func planPolicy(b *bucket) *desired {
	o, denies := b.options, policy.RequireTLS(b.arn())
	// A bucket that is found again may still have the grants of its earlier order.
	if !b.protects(composed.KeyPolicy) && len(o.Access)+len(o.Policies) == 0 && o.Network == nil &&
		!containsAll(policy.IDsIn(b.state().Policy), denies.IDs()) {
		return nil
	}
	doc, text, notes := b.document(denies)
	d := want(policyParameters{Policy: text}, func(got policyParameters) bool {
		return got.Policy == text || sameIDs(policy.IDsIn(got.Policy), doc.IDs())
	}, "S3.5")
	if len(o.Policies) == 0 || !doc.AllowsAdministration() {
		d.controls = append(d.controls, "S3.6")
	}
	d.notes, d.notInBucket = notes, b.state().Policy == ""
	if now := b.statementsToSend(doc, denies); !slices.Equal(now.IDs(), doc.IDs()) {
		d.interim = pbstruct.Encode(policyParameters{Policy: now.String()})
	}
	if observed := b.observed(composed.KeyPolicy); observed != nil && observed.WriteIsFailing() &&
		doc.Revokes(observed.Reported("policy")) {
		d.notes = append(d.notes, "The earlier policy stays in force until S3 accepts a new one, so a removed grant still works.")
	}
	return d
}

// document returns the whole policy and its text, with the basic levels if the full ones do not fit.
func (b *bucket) document(denies policy.Document) (doc policy.Document, text string, notes []string) {
	o, s := b.options, b.in.Settings
	reviewed := policy.Reviewed(b.arn(), s.Policies, o.Policies)
	rest := slices.Concat(denies, policy.RequireTLSOfUnsigned(b.arn(), reviewed),
		policy.LimitNetwork(b.arn(), o.Network, s.ReplicationRoleARN), reviewed)
	if len(o.Access) > 0 {
		scope := policy.Scope{BucketARN: b.arn(), Namespace: b.in.Order.Namespace, PodsIn: s.PodIdentityIn, Shared: s.Shared}
		doc = slices.Concat(rest, policy.Grants(scope, o.Access, policy.Full))
		if text = doc.String(); len(text) <= policy.MaxSize {
			return doc, text, nil
		}
		notes = []string{fmt.Sprintf("The grants have only the basic actions, without tags, attributes, listing versions, restoring and the location. "+
			"With those, the policy would have %d bytes, and S3 allows %d. To get them, use fewer grants or shorter prefixes.", len(text), policy.MaxSize)}
		rest = append(rest, policy.Grants(scope, o.Access, policy.Basic)...)
	}
	switch text = rest.String(); {
	case len(text) <= policy.MaxSize:
	case len(o.Policies) > 0:
		b.faults.Addf("spec.policies", "and spec.access make a bucket policy of %d bytes, and S3 allows %d: use fewer policies or grants", len(text), policy.MaxSize)
	default:
		b.faults.Addf("spec.access", "makes a bucket policy of %d bytes, and S3 allows %d: use fewer grants or shorter prefixes", len(text), policy.MaxSize)
	}
	return rest, text, notes
}

// statementsToSend leaves a grant to a new role out where it could hold up
// something that matters more. The TLS deny goes on first, and a grant that has
// ended comes off first.
func (b *bucket) statementsToSend(doc, denies policy.Document) policy.Document {
	if len(doc) == len(denies) {
		return doc
	}
	observed, inForce := b.observed(composed.KeyPolicy), b.state().Policy
	if observed != nil {
		inForce = observed.Reported("policy")
	}
	hasDenies := containsAll(policy.IDsIn(inForce), denies.IDs())
	isFailing, isNotLive := observed != nil && observed.WriteIsFailing(), observed != nil && !observed.Live()
	caution := policy.Caution(!hasDenies || isFailing)
	switch {
	case observed != nil && inForce == "":
		// Its status may have been lost: keep what was sent, and add nothing that S3 could refuse.
		return doc.Acceptable(observed.Sent("policy"), caution)
	case observed == nil && hasDenies && b.in.Objects[composed.KeyConfigMap] != nil:
		// The order was ready before, so the Bucket's copy may be too old to judge by.
		return doc
	case !hasDenies || isNotLive:
		return doc.Acceptable(inForce, caution)
	default:
		return doc.RemovalFirst(inForce, caution)
	}
}

func replacesPolicy(_ *bucket, state *composed.BucketState) string {
	if state.Policy == "" {
		return ""
	}
	return "the bucket policy" + backend.Listed(policy.Describe(state.Policy))
}

// PolicyBeside returns a BucketPolicy for an order on hold, which has no plan.
func PolicyBeside(first *composed.Object, missing composed.Missing, doc string) *structpb.Struct {
	id := composed.Identity{
		Name: first.Bucket.Name, Region: first.Bucket.Sent.Region, ProviderConfig: first.Spec.ProviderConfigRef,
	}
	meta := xr.Meta{
		Name:        missing.NameFor(composed.PolicyType, first.Metadata.Name),
		Annotations: composed.Annotations(first.NamedOrder(), first.NamedInstallation(), id.Name),
	}
	meta.Labels = granteeLabels(doc, first.Metadata.Namespace)
	return manifestOf(composed.PolicyType, meta, id, xr.NeverDelete, pbstruct.Encode(policyParameters{Policy: doc}))
}
