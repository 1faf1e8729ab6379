package server

import (
	"runtime/debug"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLimitMemory(t *testing.T) {
	const earlier = 1 << 40
	cases := map[string]struct {
		reason      string
		environment string
		size        int
		want        int64
	}{
		"Default": {reason: "The limit fits a pod of 256 MiB.", size: 4 << 20, want: 192 << 20},
		"Larger":  {reason: "Larger requests need more.", size: 8 << 20, want: 384 << 20},
		"Smaller": {reason: "A lower limit would only cost CPU.", size: 1 << 20, want: 192 << 20},
		"Given":   {reason: "GOMEMLIMIT wins.", environment: "1TiB", size: 4 << 20, want: earlier},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Setenv("GOMEMLIMIT", tc.environment)
			original := debug.SetMemoryLimit(earlier)
			LimitMemory(tc.size)
			if diff := cmp.Diff(tc.want, debug.SetMemoryLimit(original)); diff != "" {
				t.Errorf("%s\nLimitMemory(...): -want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}
