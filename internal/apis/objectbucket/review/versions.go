package review

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/change"
)

// Versioning compares whether old versions are kept.
func (c *Comparison) Versioning(was, is bool) {
	switch {
	case is && !was:
		c.Addf(change.NoRisk, "Versioning is on.")
	case was && !is:
		c.Addf(change.EndsProtection, "Versioning is suspended, so a replaced or deleted object cannot be restored.")
	}
}

// Lock compares how new versions are locked. The zero value is no lock. The warning
// is for more days in Compliance mode.
func (c *Comparison) Lock(was, is order.ObjectLock, complianceWarning string) {
	word := func(l order.ObjectLock) string { return Days(l.Days) + " in " + string(l.Mode) + " mode" }
	warning, isNewOrLonger := "", was.Mode != is.Mode || is.Days > was.Days
	if is.Mode == order.Compliance && isNewOrLonger {
		warning = " " + complianceWarning
	}
	switch {
	case was == is || is.Mode == "":
	case was.Mode == "":
		c.Addf(change.NoRisk, "New versions are locked for %s. Object Lock stays on for ever.%s", word(is), warning)
	default:
		leavesCompliance := was.Mode == order.Compliance && is.Mode != was.Mode
		risk := change.EndsProtection.If(is.Days < was.Days || leavesCompliance)
		c.Addf(risk, "New versions are locked for %s instead of %s.%s", word(is), word(was), warning)
	}
}
