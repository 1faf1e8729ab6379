package cnpg

import (
	"maps"
	"slices"
	"strconv"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The operator takes over volumes and a password that have no Cluster, as after a restore.
// Both inherit the order's name and the major version from the Cluster that made them.

const labelVersion = xr.Domain + "postgres-version"

// stored returns the version and the size of the data, with or without its Cluster.
// Someone may have enlarged a volume by hand.
func (s *state) stored(has *cluster) backend.Facts {
	facts := backend.Facts{StorageGi: has.storageGi()}
	if has != nil {
		facts.Version = versionOf(has.Spec.ImageName)
	} else if s.volumesAreLeaving() {
		return facts
	}
	for _, c := range s.claims {
		facts.StorageGi = max(facts.StorageGi, inGi(*c.Spec.Resources.Requests.Storage()))
		if version, err := strconv.ParseInt(c.Metadata.Labels[labelVersion], 10, 32); has == nil && err == nil {
			facts.Version = int32(version)
		}
	}
	return facts
}

// volumesAreLeaving is for an order that has no Cluster.
func (s *state) volumesAreLeaving() bool {
	return slices.ContainsFunc(s.claims,
		func(c claim) bool { return c.Metadata.Deleted != "" || len(c.Metadata.Owners) > 0 })
}

// checkLeftovers refuses what a new Cluster must not take over.
func (s *state) checkLeftovers(faults *fault.List) {
	left := map[string]xr.Metadata{}
	for _, c := range s.claims {
		left[claimType.Kind+"/"+c.name()] = c.Metadata
	}
	if s.passwordSecret != nil {
		left[s.passwordSecret.Ref().String()] = s.passwordSecret.Metadata
	}
	for _, ref := range slices.Sorted(maps.Keys(left)) {
		if left[ref].Annotations[backend.AnnotationOrder] != s.order.ID() {
			xr.RefuseForeign(ref, faults)
		}
	}
	data := s.stored(nil)
	backend.CheckAgainst(&s.order.Spec, data, faults)
	if data.Version != 0 && s.settings.images[data.Version] == "" {
		faults.AddCodef(fault.NotOffered, "spec.version", "the volume %s has a database of version %d, which is not offered here: ask the platform team to add it to the setting images", s.claims[0].name(), data.Version)
	}
}
