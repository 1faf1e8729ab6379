package configmapsync

import (
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A side is an order before or after an edit. Its spec is zero where there is no order.
type side struct {
	order.Spec

	copies map[string]*configMap
	// selected stands for the copies in the namespaces that the files lack. It may be nil.
	selected *configMap
}

func sideOf(state change.State) side {
	o, _ := order.Parse(state.Order, xr.InCluster)
	s := side{Spec: o.Spec, copies: map[string]*configMap{}}
	for _, resource := range state.Resources {
		if c := readConfigMap(resource); c.Is(configMapType) && c.Metadata.Name == s.SourceName {
			s.copies[c.Metadata.Namespace] = c
		}
	}
	if s.TargetSelector != nil {
		s.selected = readConfigMap(state.Source)
	}
	return s
}

func (s *side) selector() string { return labels.Set(s.Labels()).String() }

// Compare says what differs between two states of an order. It names keys, but never shows a value.
func Compare(before, after change.State) (change.List, fault.List) {
	var changes change.List
	old, now := sideOf(before), sideOf(after)
	if after.Order == nil {
		return deletion(old), fault.List{}
	}

	had, has := sortedKeys(old.copies), sortedKeys(now.copies)
	if lost := change.OnlyIn(had, has); len(lost) > 0 {
		changes.Addf(change.DeletesData, "The copy of %s is deleted in %s. Pods that need it cannot start there.", old.SourceName, strings.Join(lost, ", "))
	}
	if gained := change.OnlyIn(has, had); len(gained) > 0 {
		changes.Addf(change.WidensAccess, "The ConfigMap %s is copied to %s.", now.Source(), strings.Join(gained, ", "))
	}
	changes = append(changes, compareSelectors(old, now)...)
	if before.Order != nil && old.Source() != now.Source() {
		changes.Addf(change.Unknown, "The copies follow %s instead of %s.", now.Source(), old.Source())
	}
	changes = append(changes, compareKeys(old, now)...)
	changes.Protection(old.RetainOnDelete, now.RetainOnDelete,
		"The copies are no longer kept when the order is deleted.", "The copies are kept when the order is deleted.")
	return changes, fault.List{}
}

func deletion(old side) (changes change.List) {
	where := strings.Join(sortedKeys(old.copies), ", ")
	if old.TargetSelector != nil {
		where = strings.TrimPrefix(where+" and each namespace with "+old.selector(), " and ")
	}
	switch {
	case where == "":
		changes.Addf(change.Unknown, "No copy of %s is known. Any that exists goes with the order, unless it is retained.", old.Source())
	case old.RetainOnDelete:
		changes.Addf(change.NoRisk, "The copy stays in %s. It no longer follows %s.", where, old.Source())
	default:
		changes.Addf(change.DeletesData, "The copy of %s is deleted in %s. Pods that need it cannot start there.", old.SourceName, where)
	}
	return changes
}

// The files need not have every namespace, so a selector's change is worded by itself too.
func compareSelectors(old, now side) (changes change.List) {
	was, is := old.Labels(), now.Labels()
	if maps.Equal(was, is) {
		return nil
	}
	if was != nil && !covers(is, was) {
		changes.Addf(change.DeletesData, "A namespace with %s loses its copy, unless it is still a target.", old.selector())
	}
	if is != nil && !covers(was, is) {
		changes.Addf(change.WidensAccess, "Each namespace with %s gets a copy of %s.", now.selector(), now.Source())
	}
	return changes
}

// covers reports whether a selector selects all that another does.
func covers(wide, narrow map[string]string) bool {
	return wide != nil && labels.SelectorFromSet(wide).Matches(labels.Set(narrow))
}

func compareKeys(old, now side) (changes change.List) {
	removed, changed, added := map[string]bool{}, map[string]bool{}, map[string]bool{}
	pairs := [][2]*configMap{{old.selected, now.selected}}
	for namespace, c := range now.copies {
		pairs = append(pairs, [2]*configMap{old.copies[namespace], c})
	}
	for _, pair := range pairs {
		if pair[0] == nil || pair[1] == nil {
			continue
		}
		before, c := pair[0].content, pair[1]
		for _, key := range change.KeysOf(before, c.content) {
			switch was, is := before[key], c.content[key]; {
			case was == is:
			case is == entry{}:
				removed[key] = true
			case was == entry{}:
				added[key] = true
			default:
				changed[key] = true
			}
		}
	}
	for _, group := range []struct {
		risk change.Risk
		verb string
		keys map[string]bool
	}{
		{change.DeletesData, "removed from", removed},
		{change.NoRisk, "changed in", changed},
		{change.NoRisk, "added to", added},
	} {
		if len(group.keys) > 0 {
			changes.Addf(group.risk, "Keys %s the copies: %s.", group.verb, fault.AllOf(sortedKeys(group.keys)))
		}
	}
	return changes
}
