package manifest

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/function-sdk-go/errors"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// This file cuts a file into documents and large lists into items, without a copy.

var newline = []byte("\n")

// documents cuts at document markers, or between JSON values.
func documents(text []byte) iter.Seq[document] {
	if values, ok := jsonValues(text); ok {
		return slices.Values(values)
	}
	return func(yield func(document) bool) {
		start, at, startLine, number := 0, 0, 1, 0
		for line := range bytes.Lines(text) {
			number++
			if rest, ok := bytes.CutPrefix(line, []byte("---")); ok && isBlank(rest) {
				if !yield(document{text: text[start:at], line: startLine}) {
					return
				}
				start, startLine = at+len(line), number+1
			}
			at += len(line)
		}
		yield(document{text: text[start:], line: startLine})
	}
}

func isBlank(rest []byte) bool {
	rest = bytes.TrimSpace(rest)
	return len(rest) == 0 || rest[0] == '#'
}

func jsonValues(text []byte) ([]document, bool) {
	if start := bytes.TrimSpace(text); !bytes.HasPrefix(start, []byte("{")) && !bytes.HasPrefix(start, []byte("[")) {
		return nil, false
	}
	// The decoder would hold a copy of the whole value.
	if json.Valid(text) {
		return []document{{text: text, line: 1, isJSON: true}}, true
	}
	c := newJSONCutter(document{text: text, line: 1, isJSON: true})
	for {
		if err := c.cut(); err != nil {
			return c.parts, errors.Is(err, io.EOF)
		}
	}
}

// A jsonCutter collects values of a JSON document.
type jsonCutter struct {
	*json.Decoder

	whole        document
	parts        []document
	line, offset int
}

func newJSONCutter(d document) *jsonCutter {
	return &jsonCutter{Decoder: json.NewDecoder(bytes.NewReader(d.text)), whole: d, line: d.line}
}

func (c *jsonCutter) cut() error {
	var raw json.RawMessage
	if err := c.Decode(&raw); err != nil {
		return err
	}
	end := int(c.InputOffset())
	start := end - len(raw)
	c.line, c.offset = c.line+bytes.Count(c.whole.text[c.offset:start], newline), start
	c.parts = append(c.parts, document{text: c.whole.text[start:end], line: c.line, isJSON: true})
	return nil
}

// cutArray collects the items of an array whose bracket has been read.
func (c *jsonCutter) cutArray() bool {
	for c.More() {
		if c.cut() != nil {
			return false
		}
	}
	return c.next() == json.Delim(']')
}

// next returns nil for an error.
func (c *jsonCutter) next() json.Token {
	token, _ := c.Token()
	return token
}

// items returns the items of a large List or array. For any other document, it returns that document.
func (d document) items() iter.Seq[document] {
	var parts []document
	isList := false
	switch {
	case len(d.text) <= smallSize:
	case d.isJSON:
		parts, isList = d.jsonItems()
	default:
		parts, isList = d.yamlItems()
	}
	for i := range parts {
		parts[i].inList, parts[i].inArray = isList, !isList
	}
	if len(parts) == 0 {
		parts = []document{d}
	}
	return slices.Values(parts)
}

func (d document) jsonItems() (parts []document, isList bool) {
	c := newJSONCutter(d)
	if c.next() == json.Delim('[') {
		c.cutArray()
		return c.parts, false
	}
	kind := ""
	for c.More() {
		var skipped json.RawMessage
		switch key := c.next(); {
		case key == "items" && c.parts == nil && c.next() == json.Delim('[') && c.cutArray():
		case key == "kind" && kind == "" && c.Decode(&kind) == nil:
		case key == "items" || key == "kind" || c.Decode(&skipped) != nil:
			return nil, false
		}
	}
	if !strings.HasSuffix(kind, "List") {
		return nil, false
	}
	return c.parts, true
}

// yamlItems knows the block style, in which kubectl and people write long lists.
func (d document) yamlItems() (parts []document, isList bool) {
	if len(d.text) <= MaxDocumentSize && hasAlias(d.text) {
		return nil, false
	}
	var rest []byte
	at, start, number, indent, inItems := 0, 0, d.line-1, -1, true
	for line := range bytes.Lines(d.text) {
		number++
		content := bytes.TrimLeft(line, " ")
		depth := len(line) - len(content)
		isItem := bytes.HasPrefix(content, []byte("- ")) || string(bytes.TrimSpace(content)) == "-"
		isAtItemDepth := indent < 0 || depth == indent
		inItem := inItems && indent >= 0
		switch {
		case inItems && isItem && isAtItemDepth:
			indent, start = depth, at
			parts = append(parts, document{text: line, line: number})
		case inItem && depth > indent, inItem && isBlank(content):
			parts[len(parts)-1].text = d.text[start : at+len(line)]
		case !isBlank(content):
			after, startsItems := bytes.CutPrefix(line, []byte("items:"))
			rest, inItems = append(rest, line...), startsItems && isBlank(after) && indent < 0
		}
		if at += len(line); len(rest) > smallSize {
			return nil, false
		}
	}
	if rest == nil {
		return parts, false
	}
	list, doubts, broken := document{text: rest, line: 1}.parse()
	if broken != nil || len(doubts) > 0 || !strings.HasSuffix(pbstruct.Text(list.GetStructValue(), "kind"), "List") {
		return nil, false
	}
	return parts, true
}

var anchor = regexp.MustCompile(`&([\w-]+)\s`)

// hasAlias reports whether an item may refer to another.
func hasAlias(text []byte) bool {
	const tooMany = 100
	anchors := anchor.FindAllSubmatch(text, tooMany)
	return len(anchors) == tooMany ||
		slices.ContainsFunc(anchors, func(m [][]byte) bool { return bytes.Contains(text, slices.Concat([]byte("*"), m[1])) })
}
