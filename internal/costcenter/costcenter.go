// Package costcenter says what a cost center looks like, for every API that takes one.
package costcenter

import (
	"regexp"
	"slices"
	"sync/atomic"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// A Rule says what a cost center looks like.
type Rule struct {
	pattern string
	whole   *regexp.Regexp
	// Fix tells how to write one.
	Fix string
	// example follows Fix if the value is missing.
	example string
}

// Default holds unless the platform has chosen a pattern.
var Default = &Rule{
	whole: regexp.MustCompile(`^[0-9]{4,6}$`), Fix: "write 4 to 6 digits in quotes", example: `, such as "4711"`,
}

// Any takes the place of a faulty pattern, so that no order gets the blame for it.
var Any = &Rule{whole: regexp.MustCompile(``), Fix: "write a value that is valid in a tag"}

// Nearly every request has the same pattern.
var lastRule atomic.Pointer[Rule]

// Like returns the rule that a whole value must match a regular expression.
func Like(pattern string) (rule *Rule, valid bool) {
	const maxPattern = 256
	if last := lastRule.Load(); last != nil && last.pattern == pattern {
		return last, true
	}
	if pattern == "" || len(pattern) > maxPattern {
		return Any, false
	}
	// By itself, a pattern such as a)|(b must not pass.
	_, aloneErr := regexp.Compile(pattern)
	whole, err := regexp.Compile(`^(?:` + pattern + `)$`)
	if aloneErr != nil || err != nil {
		return Any, false
	}
	rule = &Rule{pattern: pattern, whole: whole, Fix: "write a string that matches " + pattern + " and is valid in a tag"}
	lastRule.Store(rule)
	return rule, true
}

// RuleIn returns the rule of a pipeline step's input.
func RuleIn(input *structpb.Struct, faults *fault.List) *Rule {
	pattern := pbstruct.At(input, "costCenterPattern")
	if pattern.AsInterface() == nil {
		return Default
	}
	rule, valid := Like(pattern.GetStringValue())
	if !valid {
		faults.Addf("costCenterPattern", "is not valid: write a regular expression of up to 256 characters in quotes, such as 'CC-[0-9]{4}'")
	}
	return rule
}

// Allows reports whether s is a cost center. Whatever the pattern, S3 accepts it in a tag.
func (r *Rule) Allows(s string) bool {
	return s != "" && aws.IsTagValue(s) && r.whole.MatchString(s)
}

// Check adds the fault of an order's cost center.
func (r *Rule) Check(s string, faults *fault.List) {
	switch {
	case s == "":
		faults.Addf("spec.costCenter", "is missing: %s%s", r.Fix, r.example)
	case !r.Allows(s):
		faults.Addf("spec.costCenter", "%s is not valid: %s", fault.Quote(s), r.Fix)
	}
}

// Refuse returns why the setting costCenters does not allow a cost center, or "".
func Refuse(allowed []string, costCenter string) string {
	if len(allowed) == 0 || slices.Contains(allowed, costCenter) {
		return ""
	}
	return "is not in the setting costCenters: use " + fault.OneOf(allowed)
}
