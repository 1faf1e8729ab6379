package backend

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/xr"
)

// A Remedy applies if an error has one of its Signs.
type Remedy struct {
	Signs []string
	// Advice may name the resource as {resource}, and its bucket as {bucket}.
	Advice string
	// IfNew follows the advice only for an order that never had a bucket. Any
	// other order is told to stay, since its bucket may hold data.
	IfNew string
}

// Remedies are tried in order. The first that applies counts.
type Remedies []Remedy

// Advice says what to do about a provider's error on an object, or returns "".
func (remedies Remedies) Advice(failure string, r *xr.Object, hadBucket bool) string {
	i := slices.IndexFunc(remedies, func(rem Remedy) bool {
		return slices.ContainsFunc(rem.Signs, func(sign string) bool { return strings.Contains(failure, sign) })
	})
	if i < 0 {
		return ""
	}
	advice := strings.NewReplacer("{resource}", r.ForKubectl(), "{bucket}", r.Sent("bucket")).Replace(remedies[i].Advice)
	switch {
	case remedies[i].IfNew == "":
		return advice
	case hadBucket:
		return advice + " Keep this order, and tell the platform team."
	default:
		return advice + " " + remedies[i].IfNew
	}
}
