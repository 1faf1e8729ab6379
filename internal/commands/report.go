package commands

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/manifest"
)

// A place is a line of a file. The line is 0 for the whole file.
type place struct {
	file string
	line int
}

func (p place) String() string {
	if p.line == 0 {
		return p.file
	}
	return fmt.Sprintf("%s:%d", p.file, p.line)
}

// A reporter writes each fault and warning as it is found.
type reporter struct {
	out io.Writer
	// forGitHub writes annotations for GitHub Actions.
	forGitHub bool
	// lenient turns faults into warnings, which start with it.
	lenient string

	faults int
	// unreadFiles have orders that were not read. hasUnread is set if a fault was the reason.
	unreadFiles []string
	hasUnread   bool
	// said has the lines that a second order could repeat.
	said map[string]bool
}

func (r *reporter) fault(at place, text string) {
	if r.lenient != "" {
		r.warn(at, r.lenient+text)
		return
	}
	r.faults++
	r.write("error", at, text)
}

func (r *reporter) warn(at place, text string) { r.write("warning", at, text) }

// noteUnread is for a file whose orders a fault hides.
func (r *reporter) noteUnread(file string) {
	r.unreadFiles, r.hasUnread = append(r.unreadFiles, file), true
}

// isNew reports whether something has not been said yet.
func (r *reporter) isNew(what string) bool {
	if r.said == nil {
		r.said = map[string]bool{}
	}
	isNew := !r.said[what]
	r.said[what] = true
	return isNew
}

// fields reports an object's faults, each at its own line.
func (r *reporter) fields(s source, subject string, faults fault.List) {
	if !faults.Any() {
		return
	}
	lines, texts := s.linesOf(faults.Fields()...), faults.Lines()
	all := make([]manifest.Problem, len(lines))
	for i := range all {
		all[i] = manifest.Problem{Line: lines[i], Text: texts[i]}
	}
	slices.SortStableFunc(all, func(a, b manifest.Problem) int { return a.Line - b.Line })
	for _, p := range all {
		r.fault(place{s.file, p.Line}, subject+p.Text)
	}
}

// fieldsOnce is fields for an object that many orders share.
func (r *reporter) fieldsOnce(s source, faults fault.List) {
	if faults.Any() && r.isNew(s.file+faults.String()) {
		r.fields(s, "", faults)
	}
}

// problems reports those of a document. The objects of a list share them.
func (r *reporter) problems(file string, all []manifest.Problem) {
	for _, p := range all {
		if at := (place{file, p.Line}); r.isNew(at.String() + p.Text) {
			r.fault(at, p.Text)
		}
	}
}

var (
	inMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	inProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (r *reporter) write(severity string, at place, text string) {
	line := printable(at.String() + ": " + text)
	switch {
	case r.forGitHub:
		line = fmt.Sprintf("::%s file=%s,line=%d::%s", severity, inProperty.Replace(at.file), max(at.line, 1),
			inMessage.Replace(printable(text)))
	case severity == "warning":
		line = printable(at.String() + ": warning: " + text)
	}
	_, _ = fmt.Fprintln(r.out, line)
}

// printable keeps text from a file on its line, and from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// count words a number of things.
func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
