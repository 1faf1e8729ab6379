package project

import (
	"os"
	"path/filepath"
	"strings"
)

// A Release is a released commit. The Makefile unpacks and builds it.
type Release string

// Releases returns RELEASES of test/test.mk, the oldest first.
func Releases() []Release {
	var all []Release
	for commit := range strings.FieldsSeq(os.Getenv("RELEASES")) {
		all = append(all, Release(commit))
	}
	if len(all) == 0 {
		panic("RELEASES is not set: run this through its make target, which sets it")
	}
	return all
}

// Folder has the release's packages. It starts at the repository's root, like Source.
func (r Release) Folder() string { return filepath.Join("_output/releases", string(r)) }

// Source has the release's own files.
func (r Release) Source() string { return filepath.Join(r.Folder(), "source") }

// Binary returns the path of the release's program.
func (r Release) Binary() string { return Path(r.Folder(), "function-objectbucket") }
