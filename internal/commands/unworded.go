package commands

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A probe finds the differences in an order's resources for which its API has no words.
type probe struct {
	api  *API
	was  before
	now  change.State
	said change.List
	// worded has the results so far, by kind and field. Many resources can change alike.
	worded map[string]bool
}

func unworded(api *API, was before, now change.State, said change.List) (changes change.List) {
	p := probe{api: api, was: was, now: now, said: said, worded: map[string]bool{}}
	// Beside a change that has words, it is most often a part of that one.
	risk := change.NoRisk
	if len(said) == 0 {
		risk = change.Unknown
	}
	// An order that is still being set up lacks resources without any edit.
	isComplete := !was.isLive || xr.ReasonOf(was.Order) == xr.Available
	for _, key := range change.KeysOf(was.Resources, now.Resources) {
		old, next := was.Resources[key], now.Resources[key]
		isOnBothSides, paths := old != nil && next != nil, p.pathsOf(old, next)
		switch either := cmp.Or(next, old); {
		case isOnBothSides && len(paths) == 0:
		case !api.Composes(key, either) || slices.Contains(api.Ignores, xr.KindOf(either)):
		case isOnBothSides:
			if fields := p.fieldsOf(key, paths); len(fields) > 0 {
				changes.Addf(risk, "In the resource %s, preview shows a change of %s.", key, fault.AllOf(fields))
			}
		case len(said) > 0 || !isComplete:
		case old == nil:
			changes.Addf(risk, "The resource %s is added.", key)
		default:
			changes.Addf(risk, "The resource %s is removed.", key)
		}
	}
	return changes
}

// pathsOf returns the differences that count.
func (p probe) pathsOf(old, next *structpb.Struct) [][]string {
	return slices.DeleteFunc(differences(old, next, p.was.isLive), func(path []string) bool {
		field := strings.Join(path, ".")
		// The function's own annotations only repeat or remember other fields.
		isBookkeeping := field == "metadata.ownerReferences" || strings.HasPrefix(field, "metadata.annotations."+xr.Domain)
		isUnknown := p.was.isLive &&
			slices.ContainsFunc(p.api.NeedsCluster, func(outer string) bool { return strings.HasPrefix(field, outer) })
		return isBookkeeping || isUnknown
	})
}

func (p probe) fieldsOf(key string, paths [][]string) (fields []string) {
	for _, path := range paths {
		field := strings.Join(path, ".")
		id := xr.KindOf(p.now.Resources[key]) + " " + field
		if _, isKnown := p.worded[id]; !isKnown {
			p.worded[id] = p.hasWords(key, path)
		}
		if !p.worded[id] {
			fields = append(fields, field)
		}
	}
	return fields
}

// hasWords reports whether the API says something else without a difference, or says something of it alone.
func (p probe) hasWords(key string, path []string) bool {
	says := func(resources map[string]*structpb.Struct, fieldFrom *structpb.Struct) change.List {
		state := change.State{Order: p.now.Order, Source: p.now.Source, Resources: maps.Clone(resources)}
		state.Resources[key] = withField(resources[key], pbstruct.At(fieldFrom, path...), path)
		changes, _ := p.api.Compare(p.was.State, state)
		return changes
	}
	old, next := p.was.Resources[key], p.now.Resources[key]
	return !slices.Equal(says(p.now.Resources, old), p.said) ||
		!slices.Equal(says(p.was.Resources, next), says(p.was.Resources, old))
}

// differences returns the paths of the fields that differ.
// A cluster adds fields, so those of a live object do not count.
func differences(old, next *structpb.Struct, isLive bool) (paths [][]string) {
	for _, name := range change.KeysOf(old.GetFields(), next.GetFields()) {
		was, is := old.GetFields()[name], next.GetFields()[name]
		switch {
		case pbstruct.Equal(was, is):
		case is == nil && isLive:
		case is.GetStructValue() != nil:
			for _, rest := range differences(was.GetStructValue(), is.GetStructValue(), isLive) {
				paths = append(paths, append([]string{name}, rest...))
			}
		case isLive && pbstruct.Contains(old, pbstruct.Set(nil, is, name)):
		default:
			paths = append(paths, []string{name})
		}
	}
	return paths
}

// withField removes the field if the value is nil.
func withField(o *structpb.Struct, value *structpb.Value, path []string) *structpb.Struct {
	if len(path) > 1 {
		return pbstruct.SetObject(o, withField(pbstruct.Object(o, path[0]), value, path[1:]), path[0])
	}
	if value == nil {
		return pbstruct.Without(o, path[0])
	}
	return pbstruct.Set(o, value, path[0])
}
