package plan

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/observed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/policy"
)

const keyPolicy = "policy"

var bucketPolicy = kind{key: keyPolicy, name: "BucketPolicy", plan: planPolicy, replaces: replacesPolicy}

type policyParameters struct {
	Policy string `json:"policy"`
}

func planPolicy(s *site) *wish {
	denies := policy.RequireTLS(s.arn())
	// A bucket that is found again may still have the grants of its earlier order.
	if !s.protects(keyPolicy) && len(s.options.Access) == 0 && !containsAll(policy.IDsIn(s.state().Policy), denies.IDs()) {
		return nil
	}
	grants := policy.Grants(s.arn(), s.in.Order.Namespace, s.in.Settings.PodIdentity, s.options.Access)
	doc := slices.Concat(denies, grants)
	text := doc.String()
	if len(text) > policy.MaxSize {
		s.faults.Addf("spec.access", "makes a bucket policy of %d bytes, and S3 allows %d: use fewer grants or shorter prefixes", len(text), policy.MaxSize)
	}
	w := want(policyParameters{Policy: text}, func(got policyParameters) bool {
		return got.Policy == text || sameIDs(policy.IDsIn(got.Policy), doc.IDs())
	}, "S3.5", "S3.6")
	// A new bucket has no policy, so this holds the order until the provider has looked again.
	if seen := s.seen(keyPolicy); seen != nil && s.state().Policy == "" && s.reportsOnEarlierBucket(seen) {
		w.confirms = func(*observed.Resource) bool { return false }
	}
	if now := s.statementsToSend(doc, denies); len(now) < len(doc) {
		w.interim = pbstruct.Encode(policyParameters{Policy: now.String()})
	}
	if seen := s.seen(keyPolicy); seen != nil && seen.WriteIsFailing() && doc.Revokes(seen.Reported("policy")) {
		w.note = "The earlier policy stays in force until S3 accepts a new one, so a removed grant still works."
	}
	return w
}

// statementsToSend leaves a grant to a new role out where it could hold up
// something that matters more. The TLS deny goes on first, and a grant that has
// ended comes off first.
func (s *site) statementsToSend(doc, denies policy.Document) policy.Document {
	if len(doc) == len(denies) {
		return doc
	}
	seen, inForce := s.seen(keyPolicy), s.state().Policy
	if seen != nil {
		inForce = seen.Reported("policy")
	}
	hasDenies := containsAll(policy.IDsIn(inForce), denies.IDs())
	switch {
	case seen != nil && inForce == "":
		// Its status may have been lost: take back no role that was sent, and add none.
		return doc.ProvenBy(seen.Sent("policy"))
	case seen == nil && hasDenies && s.in.Observed[KeyConfigMap] != nil:
		// The order was ready before, so the Bucket's copy may be too old to judge by.
		return doc
	case !hasDenies || doc.Revokes(inForce) || seen != nil && !seen.Standing():
		return doc.ProvenBy(inForce)
	default:
		return doc
	}
}

func replacesPolicy(_ *site, state *observed.BucketState) string {
	if state.Policy == "" {
		return ""
	}
	return "the bucket policy" + listed(policy.IDsIn(state.Policy))
}
