package server

import (
	"hash/maphash"
	"slices"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"
)

const (
	// minCachedWireSize leaves out the small objects that belong to one order.
	minCachedWireSize = 8 << 10
	maxCachedObjects  = 8
	// maxCachedSize is memory. It holds about 15,000 tenants.
	maxCachedSize = 32 << 20
)

// A cache has the large objects of recent requests. Every request carries the
// platform's settings, and decoding them can cost more than all the rest.
// Requests share these objects, so a function must never change its request.
type cache struct {
	seed        maphash.Seed
	minWireSize int

	mu sync.Mutex
	// entries starts with the one that was used longest ago.
	entries []cached
}

type cached struct {
	key    fingerprint
	object *structpb.Struct
}

func newCache() *cache { return &cache{seed: maphash.MakeSeed(), minWireSize: minCachedWireSize} }

// keyOf reports false for an object that is not to be cached.
func (c *cache) keyOf(object []byte) (fingerprint, bool) {
	if len(object) < c.minWireSize {
		return fingerprint{}, false
	}
	key, ok := fingerprintOf(object, c.seed)
	return key, ok && key.size <= maxCachedSize
}

func (c *cache) get(key fingerprint) *structpb.Struct {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := c.index(key)
	if i < 0 {
		return nil
	}
	found := c.entries[i]
	c.entries = append(slices.Delete(c.entries, i, i+1), found)
	return found.object
}

func (c *cache) add(key fingerprint, object *structpb.Struct) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.index(key) >= 0 {
		return
	}
	c.entries = append(c.entries, cached{key: key, object: object})
	for len(c.entries) > maxCachedObjects || c.size() > maxCachedSize {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
}

func (c *cache) index(key fingerprint) int {
	return slices.IndexFunc(c.entries, func(e cached) bool { return e.key == key })
}

func (c *cache) size() int {
	total := 0
	for _, e := range c.entries {
		total += e.key.size
	}
	return total
}
