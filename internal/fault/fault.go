// Package fault collects what is wrong with an input, so that one message can
// name every faulty field, its value and the fix.
package fault

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A condition's message must stay readable, whatever was sent.
const (
	maxListed     = 50
	maxQuotedSize = 80
)

// A Fault is one field that cannot be used.
type Fault struct {
	Field   string
	Problem string
	Code    Code
}

// A Code is for code that treats some faults in another way. No code reads a fault's words.
type Code int

// The codes.
const (
	Invalid Code = iota
	// NotOffered is for a valid value that other settings would allow.
	NotOffered
)

func (f Fault) String() string { return f.Field + ": " + f.Problem }

// A List holds the first fault of each field. The zero value is ready to use.
type List struct {
	faults   []Fault
	unlisted int
}

// Addf records a fault, unless the field or one around it already has one: a
// value of the wrong type should not be reported as missing too.
func (l *List) Addf(field, format string, args ...any) { l.AddCodef(Invalid, field, format, args...) }

// AddCodef is Addf with a code.
func (l *List) AddCodef(code Code, field, format string, args ...any) {
	if slices.ContainsFunc(l.faults, func(f Fault) bool { return within(field, f.Field) }) {
		return
	}
	if len(l.faults) == maxListed {
		l.unlisted++
		return
	}
	l.faults = append(l.faults, Fault{Field: field, Problem: fmt.Sprintf(format, args...), Code: code})
}

// Join returns the faults of several lists as one.
func Join(lists ...List) List {
	var all List
	for _, l := range lists {
		for _, f := range l.faults {
			all.AddCodef(f.Code, f.Field, "%s", f.Problem)
		}
		all.unlisted += l.unlisted
	}
	return all
}

// Any reports whether there is a fault.
func (l *List) Any() bool { return len(l.faults) > 0 }

// Has reports whether a field has a fault, or one inside it or around it has.
func (l *List) Has(field string) bool {
	touches := func(f Fault) bool { return within(f.Field, field) || within(field, f.Field) }
	return l.unlisted > 0 || slices.ContainsFunc(l.faults, touches)
}

// HasCode reports whether a fault has a code.
func (l *List) HasCode(code Code) bool {
	return slices.ContainsFunc(l.faults, func(f Fault) bool { return f.Code == code })
}

// HasOwn reports whether a field itself has a fault.
func (l *List) HasOwn(field string) bool {
	return slices.ContainsFunc(l.faults, func(f Fault) bool { return f.Field == field })
}

// Lines returns a line per fault.
func (l *List) Lines() []string {
	lines := make([]string, 0, len(l.faults)+1)
	for _, f := range l.faults {
		lines = append(lines, f.String())
	}
	if l.unlisted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", l.unlisted))
	}
	return lines
}

// Fields returns the field of each of the Lines. It is "" for the count of unlisted faults.
func (l *List) Fields() []string {
	fields := make([]string, len(l.faults)+min(l.unlisted, 1))
	for i, f := range l.faults {
		fields[i] = f.Field
	}
	return fields
}

func (l *List) String() string { return strings.Join(l.Lines(), "; ") }

func within(field, outer string) bool {
	rest, ok := strings.CutPrefix(field, outer)
	endsAtAField := rest == "" || rest[0] == '.' || rest[0] == '['
	return ok && endsAtAField
}

// Quote quotes a user's text for a message, and shortens it if it is long.
func Quote(s string) string {
	if len(s) > maxQuotedSize {
		s = strings.ToValidUTF8(s[:maxQuotedSize], "") + "…"
	}
	return strconv.Quote(s)
}

// Index returns the path of a list's item.
func Index(field string, i int) string { return field + "[" + strconv.Itoa(i) + "]" }

// Key returns the path of a map's entry.
func Key(field, key string) string { return field + "[" + Quote(key) + "]" }

// OneOf words a choice between values, naming only the first few of many.
func OneOf(values []string) string {
	const maxNamed = 10
	if len(values) > maxNamed {
		return fmt.Sprintf("%s or %d others", strings.Join(values[:maxNamed], ", "), len(values)-maxNamed)
	}
	if len(values) < 2 {
		return strings.Join(values, "")
	}
	return strings.Join(values[:len(values)-1], ", ") + " or " + values[len(values)-1]
}

// AllOf is OneOf for a list of which all count.
func AllOf(values []string) string {
	const maxNamed = 10
	switch last := len(values) - 1; {
	case len(values) > maxNamed:
		return fmt.Sprintf("%s and %d more", strings.Join(values[:maxNamed], ", "), len(values)-maxNamed)
	case last > 0:
		return strings.Join(values[:last], ", ") + " and " + values[last]
	default:
		return strings.Join(values, "")
	}
}
