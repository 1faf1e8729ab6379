package commands

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/change"
)

// A section has the changes of one risk.
type section struct {
	risk  change.Risk
	title string
	// colour is an ANSI code.
	colour int
}

var sections = []section{
	{change.DeletesData, "Deletes data", 31},
	{change.EndsProtection, "Ends a protection", 31},
	{change.WidensAccess, "Widens access", 33},
	{change.Unknown, "Cannot be judged", 33},
	{change.NoRisk, "Other changes", 36},
}

var (
	fateNames = map[fate]string{created: " (new)", deleted: " (deleted)"}

	// Names and prefixes from a pull request must not become links, mentions or HTML.
	inMarkdown = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "$",
		`\$`, "|", `\|`, "<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@&#8203;", "#", "#&#8203;", "://", ":&#8203;//")
)

// A style has the formats of a diff's lines.
type style struct {
	title         func(section) string
	order, change string
	escape        func(string) string
}

func styleFor(d DiffOptions) style {
	s := style{
		title: func(s section) string { return s.title + "\n" }, order: "  %s%s\n", change: "    %s\n", escape: printable,
	}
	switch {
	case d.Markdown:
		s.title = func(s section) string { return "### " + s.title + "\n\n" }
		s.order, s.change = "- **%s**%s\n", "  - %s\n"
		s.escape = func(text string) string { return inMarkdown.Replace(printable(text)) }
	case d.Colour:
		s.title = func(s section) string { return fmt.Sprintf("\x1b[1;%dm%s\x1b[0m\n", s.colour, s.title) }
		s.order = "  \x1b[1m%s\x1b[0m%s\n"
	}
	return s
}

// writeDiff takes why there may be more changes as doubt.
func writeDiff(out io.Writer, outcomes []outcome, orders int, doubt string, d DiffOptions) error {
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return strings.Compare(a.order, b.order) })
	style, risky := styleFor(d), 0
	var text strings.Builder
	for _, s := range sections {
		var body strings.Builder
		for _, o := range outcomes {
			changes := slices.DeleteFunc(slices.Clone(o.changes), func(c change.Change) bool { return c.Risk != s.risk })
			if len(changes) > 0 {
				fmt.Fprintf(&body, style.order, style.escape(o.order), fateNames[o.fate])
			}
			for _, c := range changes {
				fmt.Fprintf(&body, style.change, style.escape(c.Text))
			}
			if s.risk != change.NoRisk {
				risky += len(changes)
			}
		}
		if body.Len() > 0 {
			text.WriteString(style.title(s) + body.String() + "\n")
		}
	}
	_, err := fmt.Fprintln(out, text.String()+total(outcomes, orders, risky, doubt))
	return err
}

func total(outcomes []outcome, orders, risky int, doubt string) string {
	byFate := map[fate]int{}
	for _, o := range outcomes {
		byFate[o.fate]++
	}
	sentence := fmt.Sprintf("Orders: %d new, %d changed, %d deleted.", byFate[created], byFate[changed], byFate[deleted])
	switch {
	case doubt != "":
		return sentence + " This may not be all, because of " + doubt + "."
	case len(outcomes) == 0:
		return "No changes in " + count(orders, "order") + "."
	case risky == 0:
		return sentence + " Nothing deletes data, ends a protection or widens access."
	default:
		return sentence
	}
}
