// Package change has the words in which an API tells a reviewer what an edit would do.
package change

import (
	"cmp"
	"fmt"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
)

// A Risk says why a change needs care. The worst comes first.
type Risk int

// The risks.
const (
	DeletesData Risk = iota
	EndsProtection
	WidensAccess
	// Unknown is for a change whose effect the files do not show.
	Unknown
	NoRisk
)

// If returns the risk if something holds, and else NoRisk.
func (r Risk) If(holds bool) Risk {
	if holds {
		return r
	}
	return NoRisk
}

// A Change is one thing that would be different.
type Change struct {
	Risk Risk
	// Text is one or two whole sentences.
	Text string
}

// A List collects changes.
type List []Change

// Addf adds a change.
func (l *List) Addf(risk Risk, format string, args ...any) {
	*l = append(*l, Change{Risk: risk, Text: fmt.Sprintf(format, args...)})
}

// A State is an order with its resources, by key. The resources are planned, or are
// objects of a cluster. It is zero where there is no such order.
type State struct {
	Order     *structpb.Struct
	Resources map[string]*structpb.Struct
	// Source is as in xr.Details.
	Source *structpb.Struct
}

// Differ adds a change of a value, if it is one. More is a sentence on what follows from it.
func (l *List) Differ(risk Risk, what, old, now string, more ...string) {
	if old != now {
		text := fmt.Sprintf("The %s changes from %s to %s.", what, cmp.Or(old, "none"), cmp.Or(now, "none"))
		l.Addf(risk, "%s", strings.Join(append([]string{text}, more...), " "))
	}
}

// Protection adds the end or the start of a protection, if it is one.
func (l *List) Protection(had, has bool, ends, starts string) {
	if had && !has {
		l.Addf(EndsProtection, "%s", ends)
	} else if has && !had {
		l.Addf(NoRisk, "%s", starts)
	}
}

// Access adds a change for each client that gains or loses access. Both formats take the client.
func (l *List) Access(had, has []string, gains, loses string) {
	for _, client := range OnlyIn(has, had) {
		l.Addf(WidensAccess, gains, client)
	}
	for _, client := range OnlyIn(had, has) {
		l.Addf(NoRisk, loses, client)
	}
}
