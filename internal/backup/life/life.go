// Package life names the folders of an archive. A life is one server's time in it, from its start to its end.
// Archives are found again by these names, so their form must never change.
package life

import (
	"fmt"
	"regexp"
	"time"
)

const stamp = "20060102T150405Z"

var pattern = regexp.MustCompile(`^([0-9]{8}T[0-9]{6}Z)-pg[0-9]+-[0-9a-z]+$`)

// Name sorts by the start. The ID tells lives of the same second apart.
func Name(start time.Time, version int32, id string) string {
	return fmt.Sprintf("%s-pg%d-%s", start.UTC().Format(stamp), version, id)
}

// Start reads a folder's name.
func Start(name string) (start time.Time, isLife bool) {
	match := pattern.FindStringSubmatch(name)
	if match == nil {
		return start, false
	}
	start, err := time.Parse(stamp, match[1])
	return start, err == nil
}

// CopyPrefix starts the name of a folder that has a part of another order's archive.
const CopyPrefix = "copy-"
