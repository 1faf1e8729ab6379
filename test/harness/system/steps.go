package system

import "testing"

// Steps are tests by name.
type Steps map[string]func(*testing.T)

// Together runs steps at the same time.
func Together(all Steps) func(*testing.T) {
	return func(t *testing.T) {
		for name, run := range all {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				run(t)
			})
		}
	}
}
