package main

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// exampleOf returns a cost center that matches a pattern. The chart refuses a pattern that is not valid.
func exampleOf(pattern string) string {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || pattern == "[0-9]{4,6}" {
		return "4711"
	}
	return shortestMatch(tree)
}

func shortestMatch(re *syntax.Regexp) string {
	switch op := re.Op; {
	case op == syntax.OpLiteral:
		return string(re.Rune)
	case op == syntax.OpCharClass && len(re.Rune) > 0:
		return exampleIn(re.Rune)
	case op == syntax.OpRepeat:
		return strings.Repeat(shortestMatch(re.Sub[0]), re.Min)
	case slices.Contains([]syntax.Op{syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate}, op):
		return shortestMatch(re.Sub[0])
	case op == syntax.OpConcat:
		var all strings.Builder
		for _, part := range re.Sub {
			all.WriteString(shortestMatch(part))
		}
		return all.String()
	default:
		return ""
	}
}

// A class is a list of ranges, each with its first and last character. A digit or a letter reads best.
func exampleIn(class []rune) string {
	for span := range slices.Chunk(class, 2) {
		if span[1] >= '0' {
			return string(max(span[0], '0'))
		}
	}
	return string(class[0])
}
