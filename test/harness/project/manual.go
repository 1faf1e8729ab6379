package project

import (
	"regexp"
	"strings"
)

// Markdown is a page of the manual, or a part of one.
type Markdown string

// Page returns a page in docs/.
func Page(file string) Markdown { return Markdown(Text("docs", file)) }

// Section returns the text from a second-level heading to the next one.
func (m Markdown) Section(heading string) Markdown { return m.under("\n## ", heading) }

// Subsection is Section for a third-level heading.
func (m Markdown) Subsection(heading string) Markdown { return m.under("\n### ", heading) }

func (m Markdown) under(marks, heading string) Markdown {
	_, text, found := strings.Cut(string(m), marks+heading+"\n")
	if !found {
		panic("the page has no heading " + heading)
	}
	text, _, _ = strings.Cut(text, marks)
	return Markdown(text)
}

// Blocks returns the code blocks of a language.
func (m Markdown) Blocks(language string) []string {
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(m), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// CommandsWith returns the first block of commands that has some words.
func (m Markdown) CommandsWith(words string) string {
	for _, block := range m.Blocks("sh") {
		if strings.Contains(block, words) {
			return block
		}
	}
	panic("the page has no commands with " + words)
}
