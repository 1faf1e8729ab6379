package main

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

const (
	stockCostCenter = "[0-9]{4,6}"
	// S3 limits a tag's value, and the function limits the pattern.
	maxTagValue = 256
	maxPattern  = 256
)

var (
	// Go, CEL and an editor's JavaScript must all read a pattern in the same way.
	unportable = regexp.MustCompile(`\\[^dw.+]|\(\?[^:]|\[:\^?[a-z]+:\]|\[\^?\]|[^ -~]|['"]`)
	tagText    = regexp.MustCompile(`^[A-Za-z0-9 _.:/=+@-]*$`)

	costCenterSchema = regexp.MustCompile(`(?m)^( {14})costCenter:\n( {16}.*\n)+`)
	costCenterUse    = regexp.MustCompile(` It becomes [^.']*\.`)
	costCenterValue  = regexp.MustCompile(`(?m)^( +costCenter: )"[0-9]+"$`)
	configInInput    = regexp.MustCompile(`(?m)^( +)environmentConfig: .*\n`)
)

// A costCenter is the platform's choice of what a cost center looks like.
type costCenter struct {
	pattern string
	values
}

// values describes all the strings that match a pattern.
type values struct {
	example           string
	shortest, longest int
}

func parseCostCenter(given string) (costCenter, error) {
	c := costCenter{pattern: strings.TrimSuffix(strings.TrimPrefix(given, "^"), "$")}
	tree, err := syntax.Parse(c.pattern, syntax.Perl)
	switch odd := unportable.FindString(c.pattern); {
	case len(c.pattern) > maxPattern:
		err = fmt.Errorf("it has more than %d characters", maxPattern)
	case err != nil:
	case odd != "":
		err = fmt.Errorf(`it has %s: use only plain characters, classes, groups, |, ?, {n,m}, \d, \w, \. and \+`, odd)
	default:
		c.values, err = valuesOf(tree)
	}
	switch {
	case err != nil:
	case c.shortest == 0:
		err = errors.New("it allows an empty value")
	case c.longest > maxTagValue:
		err = fmt.Errorf("it allows %d characters, and a tag has at most %d", c.longest, maxTagValue)
	default:
		return c, nil
	}
	return c, fmt.Errorf("COST_CENTER_PATTERN has %q: %w. Give a regular expression such as CC-[0-9]{4}", given, err)
}

func valuesOf(re *syntax.Regexp) (values, error) {
	var parts []values
	for _, sub := range re.Sub {
		part, err := valuesOf(sub)
		if err != nil {
			return values{}, err
		}
		parts = append(parts, part)
	}
	var v values
	switch op := re.Op; {
	case op == syntax.OpEmptyMatch:
	case op == syntax.OpLiteral && tagText.MatchString(string(re.Rune)):
		v = values{string(re.Rune), len(re.Rune), len(re.Rune)}
	case op == syntax.OpCharClass && isTagClass(re.Rune):
		v = values{exampleIn(re.Rune), 1, 1}
	case op == syntax.OpCapture:
		v = parts[0]
	case op == syntax.OpQuest:
		v.longest = parts[0].longest
	case op == syntax.OpRepeat && re.Max >= 0:
		v = values{strings.Repeat(parts[0].example, re.Min), parts[0].shortest * re.Min, parts[0].longest * re.Max}
	case op == syntax.OpConcat:
		for _, part := range parts {
			v = values{v.example + part.example, v.shortest + part.shortest, v.longest + part.longest}
		}
	case op == syntax.OpAlternate:
		v = parts[0]
		for _, part := range parts {
			v.shortest, v.longest = min(v.shortest, part.shortest), max(v.longest, part.longest)
		}
	case slices.Contains([]syntax.Op{syntax.OpStar, syntax.OpPlus, syntax.OpRepeat}, op):
		return v, errors.New("it has no longest value: write {1,20} or the like, not * or +")
	case op == syntax.OpBeginText || op == syntax.OpEndText:
		return v, errors.New("it has ^ or $ inside: leave them out, since the whole value must match")
	default:
		return v, errors.New(`it allows characters other than A-Z, a-z, 0-9, spaces and _.:/=+-@ (write \. for a dot)`)
	}
	return v, nil
}

// A class is a list of ranges, each with its first and last character.
func isTagClass(class []rune) bool {
	for span := range slices.Chunk(class, 2) {
		for r := span[0]; r <= span[1]; r++ {
			if !tagText.MatchString(string(r)) {
				return false
			}
		}
	}
	return len(class) > 0
}

func exampleIn(class []rune) string {
	for span := range slices.Chunk(class, 2) {
		if span[1] >= '0' {
			return string(max(span[0], '0'))
		}
	}
	return string(class[0])
}

// rewrite puts the pattern in an XRD or its Composition, and a matching value in the examples.
// The definition is the XRD beside the text, or "".
func (c costCenter) rewrite(text, definition string) string {
	// The input of an API without a cost center has no field for the pattern.
	lacksCostCenter := definition != "" && !costCenterSchema.MatchString(definition)
	if c.pattern == stockCostCenter || lacksCostCenter {
		return text
	}
	use := costCenterUse.FindString(strings.Join(strings.Fields(costCenterSchema.FindString(text)), " "))
	// A pattern has no quote and no $, so it needs no escaping here.
	text = costCenterSchema.ReplaceAllString(text, fmt.Sprintf(`${1}costCenter:
${1}  description: 'Who pays: a string that matches %[1]s.%[4]s'
${1}  maxLength: %[2]d
${1}  type: string
${1}  x-kubernetes-validations:
${1}  - message: 'write a string that matches %[1]s, such as "%[3]s"'
${1}    rule: 'self.matches(r''^(?:%[1]s)$$'')'
`, c.pattern, c.longest, c.example, use))
	text = configInInput.ReplaceAllString(text, "${0}${1}costCenterPattern: '"+c.pattern+"'\n")
	return costCenterValue.ReplaceAllString(text, "${1}"+strconv.Quote(c.example))
}
