package review

import (
	"fmt"
	"strconv"
	"strings"
)

// ObjectsUnder words the objects of a prefix. A reviewer must see all of it, however long it is.
func ObjectsUnder(prefix string) string {
	if prefix == "" {
		return "all objects"
	}
	return "objects under " + strconv.Quote(prefix)
}

// Capital starts a text with a capital letter.
func Capital(text string) string {
	first := min(1, len(text))
	return strings.ToUpper(text[:first]) + text[first:]
}

// Days words a number of days.
func Days(n int32) string {
	if n == 1 {
		return "1 day"
	}
	return fmt.Sprintf("%d days", n)
}
