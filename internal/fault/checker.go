package fault

import (
	"slices"
	"strings"
)

// Field returns the path of a field below a root, which may be "".
func Field(root, field string) string { return strings.TrimPrefix(root+"."+field, ".") }

// A Checker records the faults of the fields below one path.
type Checker struct {
	Root   string
	Faults *List
}

// Field returns the whole path of a field.
func (c Checker) Field(field string) string { return Field(c.Root, field) }

// Under returns the Checker for the fields inside a field.
func (c Checker) Under(field string) Checker { return Checker{c.Field(field), c.Faults} }

// Addf records a fault of a field.
func (c Checker) Addf(field, format string, args ...any) {
	c.Faults.Addf(c.Field(field), format, args...)
}

// Require records a fault unless a value is valid, and returns isValid.
func (c Checker) Require(isValid bool, field, value, fix string) bool {
	if !isValid {
		c.Addf(field, "%s is not valid: %s", Quote(value), fix)
	}
	return isValid
}

// Each is Require for the items of a list.
func (c Checker) Each(field string, values []string, isValid func(string) bool, fix string) {
	for i, v := range values {
		if !isValid(v) {
			c.Require(false, Index(field, i), v, fix)
		}
	}
}

// Fits reports whether a list is short enough to have its items checked.
func (l *List) Fits(field string, length, limit int) bool {
	if length > limit {
		l.Addf(field, "has %d items: use at most %d", length, limit)
	}
	return length <= limit
}

// CheckSet checks a list in which no value may be twice.
func (l *List) CheckSet(field string, values []string, limit int, isValid func(string) bool, fix string) {
	if !l.Fits(field, len(values), limit) {
		return
	}
	for i, v := range values {
		if !isValid(v) {
			l.Addf(Index(field, i), "%s is not valid: %s", Quote(v), fix)
		} else if slices.Contains(values[:i], v) {
			l.Addf(Index(field, i), "%s is listed twice: remove one", Quote(v))
		}
	}
}
