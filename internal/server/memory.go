package server

import (
	"os"
	"runtime/debug"
)

// LimitMemory sets Go's soft memory limit, unless GOMEMLIMIT has. Without one,
// the heap grows to twice what the largest request needs.
func LimitMemory(maxRequestSize int) {
	if os.Getenv("GOMEMLIMIT") == "" {
		// 4 MiB give 192 MiB, which leaves room for the program in a pod of 256.
		debug.SetMemoryLimit(48 * max(int64(maxRequestSize), 4<<20))
	}
}
