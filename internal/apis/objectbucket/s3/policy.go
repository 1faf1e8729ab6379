package s3

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

type policyParameters struct {
	Policy string `json:"policy"`
}

func planPolicy(b *bucket) *desired {
	denies := policy.RequireTLS(b.arn())
	// A bucket that is found again may still have the grants of its earlier order.
	if !b.protects(composed.KeyPolicy) && len(b.options.Access) == 0 && !containsAll(policy.IDsIn(b.state().Policy), denies.IDs()) {
		return nil
	}
	grants := policy.Grants(b.arn(), b.in.Order.Namespace, b.in.Settings.PodIdentity, b.options.Access)
	doc := slices.Concat(denies, grants)
	text := doc.String()
	if len(text) > policy.MaxSize {
		b.faults.Addf("spec.access", "makes a bucket policy of %d bytes, and S3 allows %d: use fewer grants or shorter prefixes", len(text), policy.MaxSize)
	}
	d := want(policyParameters{Policy: text}, func(got policyParameters) bool {
		return got.Policy == text || sameIDs(policy.IDsIn(got.Policy), doc.IDs())
	}, "S3.5", "S3.6")
	d.notInBucket = b.state().Policy == ""
	if now := b.statementsToSend(doc, denies); len(now) < len(doc) {
		d.interim = pbstruct.Encode(policyParameters{Policy: now.String()})
	}
	if observed := b.observed(composed.KeyPolicy); observed != nil && observed.WriteIsFailing() && doc.Revokes(observed.Reported("policy")) {
		d.note = "The earlier policy stays in force until S3 accepts a new one, so a removed grant still works."
	}
	return d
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
	switch {
	case observed != nil && inForce == "":
		// Its status may have been lost: keep each role that was sent, and add none.
		return doc.ProvenBy(observed.Sent("policy"))
	case observed == nil && hasDenies && b.in.Objects[composed.KeyConfigMap] != nil:
		// The order was ready before, so the Bucket's copy may be too old to judge by.
		return doc
	case !hasDenies || doc.Revokes(inForce) || observed != nil && !observed.Live():
		return doc.ProvenBy(inForce)
	default:
		return doc
	}
}

func replacesPolicy(_ *bucket, state *composed.BucketState) string {
	if state.Policy == "" {
		return ""
	}
	return "the bucket policy" + listed(policy.Describe(state.Policy))
}

// PolicyBeside returns a BucketPolicy for an order on hold, which has no plan.
func PolicyBeside(first *composed.Object, missing composed.Missing, doc string) *structpb.Struct {
	id := composed.Identity{Name: first.Bucket.Name, Region: first.Bucket.Sent.Region, ProviderConfig: first.Spec.ProviderConfigRef}
	meta := xr.Meta{Name: missing.NameFor(composed.PolicyType, first.Metadata.Name), Annotations: first.AnnotationsForConfiguration()}
	return manifestOf(composed.PolicyType, meta, id, xr.NeverDelete, pbstruct.Encode(policyParameters{Policy: doc}))
}
