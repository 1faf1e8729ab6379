package manifest

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/crossplane/function-sdk-go/errors"
	yaml "go.yaml.in/yaml/v3"

	"example.com/platform/function-objectbucket/internal/fault"
)

const (
	maxDoubts = 20
	// valueOverhead is what a value counts for besides its text.
	valueOverhead = 32
)

var (
	// Kubernetes reads YAML 1.1, in which these are not what they are today.
	oldBoolean = regexp.MustCompile(`^(?:[yYnN]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF)$`)
	octal      = regexp.MustCompile(`^[-+]?0[0-7_]+$`)

	parserError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
)

// An inspector walks a document's syntax tree before anything is expanded.
type inspector struct {
	// offset is the number of lines before the document.
	offset int
	// budget is how many more bytes the document may expand to.
	budget int
	doubts []Problem
}

// inspect refuses a document that is broken or too large, and returns its doubts.
func inspect(text []byte, offset int) ([]Problem, *Problem) {
	in := inspector{offset: offset, budget: maxExpanded}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root, next yaml.Node
	err := decoder.Decode(&root)
	if err == nil {
		if err = decoder.Decode(&next); err == nil {
			return nil, problemf(next.Line+offset, "kubectl would not read a document that starts like this: put --- alone on the line before it")
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, in.explain(err, text)
	}
	broken := in.walk(&root, 0)
	return in.doubts, broken
}

// slips are what pasting brings into a file, and what the parser's words do not name.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence: remove it"},
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab: use spaces"},
	{regexp.MustCompile(`\x{a0}`), "has a no-break space: use a plain one"},
}

func (in *inspector) explain(err error, text []byte) *Problem {
	found := parserError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(found[1])
	p := problemf(in.offset+max(line, 1), "is not valid YAML: %s", found[2])
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(text); at != nil {
			p.Line = in.offset + 1 + bytes.Count(text[:at[0]], newline)
			p.Text += fmt.Sprintf("; line %d %s", p.Line, slip.advice)
			break
		}
	}
	return p
}

func (in *inspector) walk(n *yaml.Node, depth int) *Problem {
	if depth > maxDepth {
		return problemf(n.Line+in.offset, "nests more than %d deep, or an alias refers to itself", maxDepth)
	}
	if in.budget -= valueOverhead + len(n.Value); in.budget < 0 {
		return problemf(n.Line+in.offset, "the document expands to more than %d MiB: use fewer aliases, or split it", maxExpanded>>20)
	}
	switch n.Kind { //nolint:exhaustive // The other kinds only have content.
	case yaml.AliasNode:
		return in.walk(n.Alias, depth+1)
	case yaml.MappingNode:
		in.checkKeys(n)
	case yaml.ScalarNode:
		if n.Style == 0 && len(n.Value) > 1 && n.ShortTag() == "!!int" && octal.MatchString(n.Value) {
			in.doubt(n, "%s is read as an octal number: quote it, or drop the leading zero", n.Value)
		}
	}
	for _, child := range n.Content {
		if broken := in.walk(child, depth+1); broken != nil {
			return broken
		}
	}
	return nil
}

func (in *inspector) checkKeys(mapping *yaml.Node) {
	given := make(map[string]bool, len(mapping.Content)/2)
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		switch tag := key.ShortTag(); {
		case tag == "!!merge":
			if name := firstOverridden(mapping.Content[i+1], given); name != "" {
				in.doubt(key, "Kubernetes lets << override the key %s above it, and other tools do not: move << to the top", fault.Quote(name))
			}
			continue
		case given[key.Value]:
			in.doubt(key, "the key %s is given twice: keep one, or put --- before the next object", fault.Quote(key.Value))
		case key.Kind == yaml.ScalarNode && key.Style == 0 && !isReadAsString(tag, key.Value):
			in.doubt(key, "the key %s is not read as a string: quote it", key.Value)
		}
		given[key.Value] = true
	}
}

// isReadAsString is for a scalar without quotes.
func isReadAsString(tag, value string) bool {
	isText := tag == "!!str" || tag == "!!timestamp"
	return isText && !oldBoolean.MatchString(value)
}

// firstOverridden returns a key that a merge brings although it is given already.
func firstOverridden(merged *yaml.Node, given map[string]bool) string {
	sources := []*yaml.Node{merged}
	if merged.Kind == yaml.SequenceNode {
		sources = merged.Content
	}
	for _, source := range sources {
		if source.Alias != nil {
			source = source.Alias
		}
		for i := 0; len(given) > 0 && i < len(source.Content); i += 2 {
			if name := source.Content[i].Value; given[name] {
				return name
			}
		}
	}
	return ""
}

func (in *inspector) doubt(n *yaml.Node, format string, args ...any) {
	if len(in.doubts) < maxDoubts {
		in.doubts = append(in.doubts, *problemf(n.Line+in.offset, format, args...))
	}
}
