package system

import (
	"fmt"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// AwaitRefusal is for a request that changes nothing, and that admission judges from a cache.
func AwaitRefusal(t *testing.T, words string, request func() error) {
	t.Helper()
	check(t, project.Await(func() error {
		switch err := request(); {
		case err == nil:
			return fmt.Errorf("the request is allowed, want a refusal with %q", words)
		case !strings.Contains(err.Error(), words):
			return fmt.Errorf("want a refusal with %q: %w", words, err)
		default:
			return nil
		}
	}))
}
