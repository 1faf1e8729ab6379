// Package seeded runs property tests that give the same result every time.
package seeded

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check with a fixed seed and number of cases, unless
// -rapid.seed or -rapid.checks say otherwise.
func Check(t *testing.T, checks int, property func(*rapid.T)) {
	t.Helper()
	values := map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks)}
	flag.Visit(func(given *flag.Flag) { delete(values, given.Name) })
	for name, value := range values {
		if err := flag.Lookup(name).Value.Set(value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
