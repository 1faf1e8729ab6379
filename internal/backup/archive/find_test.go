package archive

import "testing"

// The S3 client holds one part in memory for each thread.
func TestMemoryOfACopy(t *testing.T) {
	cases := map[string]struct {
		size    int64
		threads uint
		mostMiB uint64
	}{
		"1 GiB":   {1 << 30, 3, 48},
		"200 GiB": {200 << 30, 2, 48},
		"2 TiB":   {2 << 40, 1, 234},
	}
	for name, c := range cases {
		options := copyOptions(c.size)
		if held := uint64(options.NumThreads) * options.PartSize; options.NumThreads != c.threads || held > c.mostMiB<<20 {
			t.Errorf("%s: %d threads hold %d MiB, want %d and at most %d MiB", name, options.NumThreads, held>>20, c.threads, c.mostMiB)
		}
	}
}
