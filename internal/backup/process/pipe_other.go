//go:build !linux

package process

import "io"

// A Job runs only on Linux. This lets make test build everywhere.
func widen(io.Reader) {}
