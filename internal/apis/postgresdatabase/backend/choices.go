package backend

import (
	"maps"
	"slices"
	"strconv"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/fault"
)

// This file has the choices that every backend makes in the same way.

// SizeOf returns the entry of the setting sizes that an order names.
func SizeOf[T any](spec *order.Spec, sizes map[order.Size]T, faults *fault.List) T {
	size, isOffered := sizes[spec.Size]
	if !isOffered {
		var offered []string
		for _, name := range order.Sizes {
			if _, has := sizes[name]; has {
				offered = append(offered, string(name))
			}
		}
		faults.AddCodef(fault.NotOffered, "spec.size", "%s is not offered here: write %s, or ask the platform team to add it to the setting sizes", fault.Quote(string(spec.Size)), fault.OneOf(offered))
	}
	return size
}

// ReadSizes reads the setting sizes, with a backend's function for one entry.
func ReadSizes[From, T any](
	c fault.Checker, given map[string]From, read func(fault.Checker, order.Size, From) T,
) map[order.Size]T {
	if len(given) == 0 {
		c.Addf("sizes", "is empty: list small, medium or large, or remove it")
	}
	sizes := map[order.Size]T{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if size := order.Size(name); slices.Contains(order.Sizes, size) {
			sizes[size] = read(c.Under(fault.Key("sizes", name)), size, given[name])
		} else {
			c.Addf(fault.Key("sizes", name), "is not a size that an order can have: write small, medium or large")
		}
	}
	return sizes
}

// VersionOf returns the major version. A database keeps its own, even if the setting no longer offers it.
func VersionOf(spec *order.Spec, has Facts, setting string, offered []int32, faults *fault.List) int32 {
	switch {
	case has.Version != 0:
		return has.Version
	case spec.Version == nil:
		return slices.Max(offered)
	case !slices.Contains(offered, *spec.Version):
		var words []string
		for _, version := range slices.Sorted(slices.Values(offered)) {
			words = append(words, strconv.Itoa(int(version)))
		}
		faults.AddCodef(fault.NotOffered, "spec.version", "%d is not offered here: write %s, or ask the platform team to add it to the setting %s", *spec.Version, fault.OneOf(words), setting)
	}
	return *spec.Version
}

// StorageOf returns the size of the disk in GiB. It never shrinks.
func StorageOf(spec *order.Spec, has Facts, ofSize int32) int32 {
	if spec.StorageGi != nil {
		return max(*spec.StorageGi, has.StorageGi)
	}
	return max(ofSize, has.StorageGi)
}

// CheckAgainst refuses what a database that exists cannot follow.
func CheckAgainst(spec *order.Spec, has Facts, faults *fault.List) {
	if v := spec.Version; v != nil && has.Version != 0 && *v != has.Version {
		faults.Addf("spec.version", "is %d, but the database has version %d, and keeps it: write %[2]d. For another version, make a new order and copy the data", *v, has.Version)
	}
	if gi := spec.StorageGi; gi != nil && *gi < has.StorageGi {
		faults.Addf("spec.storageGi", "is %d, but the database has %d GiB, and a disk cannot shrink: write at least %[2]d", *gi, has.StorageGi)
	}
	if spec.Region != "" && has.Region != "" && spec.Region != has.Region {
		faults.Addf("spec.region", "is %s, but the database is in %s, and cannot move: write %[2]s. For another region, make a new order and copy the data", spec.Region, has.Region)
	}
}
