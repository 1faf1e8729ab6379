// Package terraform checks convert, and the walk-through in docs/terraform.md, on
// states that the real OpenTofu wrote against moto.
package terraform

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestMain(m *testing.M) {
	project.Isolate()
	m.Run()
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	project.Check(err)
	return 0
}

// A converted is one order of convert's output, as a reader sees it.
type converted struct {
	order *structpb.Struct
	// list has the entries under each heading, each on one line.
	list map[string][]string
	// removal is the command that makes Terraform forget the bucket.
	removal string
}

// readOutput returns the settings, and the orders by their buckets.
func readOutput(text string) (settings *structpb.Struct, orders map[string]converted) {
	orders = map[string]converted{}
	for document := range strings.SplitSeq(text, "\n---\n") {
		for _, o := range project.Objects(document) {
			if pbstruct.Text(o, "kind") == "EnvironmentConfig" {
				settings = o
				continue
			}
			c, heading := converted{order: o, list: map[string][]string{}}, ""
			comments, removal, _ := strings.Cut(document, "#   terraform state rm")
			removal, _, _ = strings.Cut(removal, "\napiVersion")
			c.removal = "terraform state rm" + strings.ReplaceAll(removal, "\n#", "\n")
			for line := range strings.SplitSeq(strings.ReplaceAll(comments, "\n#   ", " "), "\n") {
				if entry, isEntry := strings.CutPrefix(line, "# - "); isEntry {
					c.list[heading] = append(c.list[heading], entry)
				} else {
					heading = strings.Trim(line, "#: ")
				}
			}
			orders[pbstruct.Text(o, "spec", "existingBucket")] = c
		}
	}
	return settings, orders
}

// says reports whether one entry under a heading that starts like this has all the words.
func (c converted) says(heading string, words ...string) bool {
	for title, entries := range c.list {
		for _, entry := range entries {
			found := strings.HasPrefix(title, heading)
			for _, word := range words {
				found = found && strings.Contains(entry, word)
			}
			if found {
				return true
			}
		}
	}
	return false
}
