package ownership

import (
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
)

// checkOccupants blocks each resource whose name is not known to be free.
func (f *Facts) checkOccupants(r *Result) {
	r.Blocked = map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(f.Occupants)) {
		answer := f.Occupants[key]
		if answer.First() == nil {
			r.Blocked[key] = !answer.Known
			continue
		}
		occupant := composed.Read(key, answer.First())
		isLeaving := occupant.Key.IsUser() && occupant.Terminating()
		// Only a managed bucket gets a replica.
		isOwn, isUnwanted := f.Owns(occupant, key) && !isLeaving, occupant.Key.Replica != "" && r.Mode != composed.Managed
		if isOwn || isUnwanted {
			continue
		}
		r.Blocked[key] = true
		name := occupant.Metadata.Name
		earlier := occupant.Terminating() || f.Order.PredecessorControls(&occupant.Object)
		switch {
		case key == composed.KeyConfigMap:
			r.ForeignConfigMap = true
			r.Notes = append(r.Notes, "The ConfigMap "+name+" is not this order's, so the order does not change it. Delete or rename it to get the bucket's ConfigMap.")
		case occupant.Key.IsUser() && r.Mode != composed.Managed:
		case earlier && occupant.Bucket == nil:
			r.Obstacles = append(r.Obstacles, "Waiting for the earlier "+occupant.Kind+" "+name+" to go.")
		case earlier && occupant.MayDelete():
			r.Obstacles = append(r.Obstacles, "An earlier order's Bucket "+name+" is still being deleted. "+howToSave(occupant))
		case earlier:
			r.Obstacles = append(r.Obstacles, "Waiting for an earlier order's Bucket "+name+" to go. Its bucket is retained, and this order will find it again.")
		default:
			r.Obstacles = append(r.Obstacles, "The "+occupant.Kind+" object "+name+" is not this order's, so the order does not change it. Ask the platform team to remove it, or give the order another name.")
		}
	}
}
