package aws

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The most characters in a tag.
const (
	MaxTagKey   = 128
	MaxTagValue = 256
)

// IsTagKey reports whether s has the length and the characters of a tag's key.
func IsTagKey(s string) bool { return isTagText(s, MaxTagKey) }

// IsTagValue reports whether AWS accepts s as a tag's value.
func IsTagValue(s string) bool { return isTagText(s, MaxTagValue) }

func isTagText(s string, limit int) bool {
	return utf8.RuneCountInString(s) <= limit && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.Z) && !strings.ContainsRune("_.:/=+-@", r)
	})
}
