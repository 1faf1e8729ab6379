package progress

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/plan"
	"example.com/platform/function-objectbucket/internal/tags"
)

// ConditionType is the type of the function's one condition.
const ConditionType = "Provisioned"

// A Reason says why an order is or is not provisioned. Reasons are public API.
type Reason string

// The reasons. Only Available goes with a true condition.
const (
	Available        Reason = "Available"
	Creating         Reason = "Creating"
	Configuring      Reason = "Configuring"
	ProviderError    Reason = "ProviderError"
	TakeOverRequired Reason = "TakeOverRequired"
	InvalidOrder     Reason = "InvalidOrder"
	InvalidSettings  Reason = "InvalidSettings"
)

// A Condition is the state of Provisioned.
type Condition struct {
	Reason  Reason
	Message string
}

func (a *assessment) condition() Condition {
	reason, sentences := a.cause()
	return Condition{Reason: reason, Message: strings.Join(slices.Concat(sentences, a.notes), " ")}
}

func (a *assessment) cause() (Reason, []string) {
	if errs := a.providerErrors(); len(errs) > 0 {
		return ProviderError, slices.Concat(errs, a.obstacles)
	}
	bucket := a.in.Observed[plan.KeyBucket]
	switch {
	case len(a.obstacles) > 0:
		return Creating, a.obstacles
	case bucket != nil && bucket.Terminating():
		return Creating, []string{"The Bucket object is being deleted. Set spec.retainOnDelete to save the bucket."}
	case !a.confirmed[plan.KeyBucket] && a.in.Stance == plan.Watched:
		return Creating, []string{"Looking for the bucket " + a.in.Bucket.Name + "."}
	case !a.confirmed[plan.KeyBucket]:
		return Creating, []string{"Creating the bucket " + a.in.Bucket.Name + "."}
	case a.plan.TakeOver != nil:
		return TakeOverRequired, takeOverSentences(a.plan.TakeOver)
	case len(a.waiting) > 0:
		return Configuring, []string{"Waiting for " + strings.Join(a.waiting, ", ") + "."}
	case a.tagsTrail():
		return Configuring, []string{"Waiting for the bucket's tags."}
	default:
		return Available, nil
	}
}

// tagsTrail reports whether the planned tags are still on their way to AWS. The
// bucket serves meanwhile, so this does not make the order unready.
func (a *assessment) tagsTrail() bool {
	seen, o := a.in.Observed[plan.KeyBucket], a.in.Order
	inAWS := seen.Bucket.AWS.Tags
	for key, value := range a.plan.Tags {
		if len(inAWS) > 0 && inAWS[key] != value {
			return true
		}
	}
	// The status keeps a removed tag for ever. All that can be known is that the
	// tag has left the spec, and that the provider has seen this. A tag that stays
	// in the spec beyond the first run after an edit is someone else's.
	justEdited := o.Status.ProvisionedGeneration != 0 && o.Status.ProvisionedGeneration != o.Generation
	for key := range inAWS {
		if _, planned := a.plan.Tags[key]; planned || tags.IsReserved(key) {
			continue
		}
		if _, sent := seen.Bucket.Sent.Tags[key]; sent && justEdited || !sent && seen.ProviderTrails() {
			return true
		}
	}
	return false
}

func takeOverSentences(t *plan.TakeOver) []string {
	sentences := []string{"The bucket was here before this API, so its settings are left alone until spec.takeOver is true."}
	if len(t.Replaced) == 0 {
		sentences = append(sentences, "Taking over would replace nothing that can be inspected.")
	} else {
		sentences = append(sentences, "Taking over would replace "+strings.Join(t.Replaced, ", ")+".")
	}
	if len(t.Unseen) > 0 {
		sentences = append(sentences, "It would also write these, which cannot be inspected from here: "+strings.Join(t.Unseen, ", ")+".")
	}
	if len(t.Deletes) > 0 {
		sentences = append(sentences, "S3 would then delete "+strings.Join(t.Deletes, ", ")+".")
	}
	return sentences
}
