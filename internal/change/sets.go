package change

import (
	"cmp"
	"maps"
	"slices"
)

// KeysOf returns the keys of two maps, sorted.
func KeysOf[K cmp.Ordered, V any](a, b map[K]V) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// OnlyIn returns the items that another list lacks.
func OnlyIn[T comparable](some, others []T) []T {
	return slices.DeleteFunc(slices.Clone(some), func(item T) bool { return slices.Contains(others, item) })
}
