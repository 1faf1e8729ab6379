package simulator

import (
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// fetch answers what the function asked for last.
func (c *Cluster) fetch() map[string]*fnv1.Resources {
	answers := make(map[string]*fnv1.Resources, len(c.asked.GetResources()))
	for key, selector := range c.asked.GetResources() {
		answers[key] = &fnv1.Resources{}
		for _, id := range c.selected(selector) {
			answers[key].Items = append(answers[key].Items, &fnv1.Resource{Resource: c.Objects[id]})
		}
	}
	return answers
}

func (w *World) selected(s *fnv1.ResourceSelector) []string {
	prefix := s.GetKind() + "/"
	if id := prefix + s.GetNamespace() + "/" + s.GetMatchName(); w.Objects[id] != nil {
		return []string{id}
	}
	if s.GetMatchName() != "" {
		return nil
	}
	if s.GetNamespace() != "" {
		prefix += s.GetNamespace() + "/"
	}
	var ids []string
	for id, o := range w.Objects {
		if strings.HasPrefix(id, prefix) && hasLabels(o, s.GetMatchLabels().GetLabels()) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func hasLabels(o *structpb.Struct, labels map[string]string) bool {
	for label, value := range labels {
		if pbstruct.Text(o, "metadata", "labels", label) != value {
			return false
		}
	}
	return true
}

func sameSelector(a, b *fnv1.ResourceSelector) bool {
	return a.GetApiVersion() == b.GetApiVersion() && a.GetKind() == b.GetKind() && a.GetNamespace() == b.GetNamespace() &&
		a.GetMatchName() == b.GetMatchName() && maps.Equal(a.GetMatchLabels().GetLabels(), b.GetMatchLabels().GetLabels())
}

// watches returns the objects whose change makes Crossplane run the function. A
// changed object is always a new value, so comparing pointers is enough.
func (c *Cluster) watches() []*structpb.Struct {
	all := []*structpb.Struct{c.Order, c.Input}
	for _, id := range slices.Sorted(maps.Values(c.Refs)) {
		all = append(all, c.Objects[id])
	}
	asked := c.asked.GetResources()
	for _, key := range slices.Sorted(maps.Keys(asked)) {
		for _, id := range c.selected(asked[key]) {
			all = append(all, c.Objects[id])
		}
	}
	return all
}
