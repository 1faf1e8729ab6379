package kube

import (
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// fetch answers look-ups. Of two with the same name, the later one counts.
func (c *Cluster) fetch(all ...*fnv1.Requirements) map[string]*fnv1.Resources {
	questions := map[string]*fnv1.ResourceSelector{}
	for _, asked := range all {
		maps.Copy(questions, asked.GetResources())
	}
	answers := make(map[string]*fnv1.Resources, len(questions))
	for name, question := range questions {
		answers[name] = &fnv1.Resources{}
		for _, o := range c.selected(question) {
			answers[name].Items = append(answers[name].Items, &fnv1.Resource{Resource: o})
		}
	}
	return answers
}

func (c *Cluster) selected(s *fnv1.ResourceSelector) []*structpb.Struct {
	var ids []string
	switch {
	case s.GetMatchName() != "":
		ids = []string{s.GetKind() + "/" + s.GetNamespace() + "/" + s.GetMatchName()}
	case s.GetNamespace() != "":
		ids = c.IDs(s.GetKind() + "/" + s.GetNamespace() + "/")
	default:
		ids = c.IDs(s.GetKind() + "/")
	}
	var found []*structpb.Struct
	for _, id := range ids {
		o := c.Objects[id]
		if o != nil && pbstruct.Text(o, "apiVersion") == s.GetApiVersion() && hasLabels(o, s.GetMatchLabels().GetLabels()) {
			found = append(found, o)
		}
	}
	return found
}

func hasLabels(o *structpb.Struct, labels map[string]string) bool {
	for label, want := range labels {
		if got := pbstruct.At(o, "metadata", "labels", label); got == nil || got.GetStringValue() != want {
			return false
		}
	}
	return true
}

func sameQuestions(a, b *fnv1.Requirements) bool {
	return maps.EqualFunc(a.GetResources(), b.GetResources(), func(a, b *fnv1.ResourceSelector) bool {
		return a.GetApiVersion() == b.GetApiVersion() && a.GetKind() == b.GetKind() &&
			a.GetNamespace() == b.GetNamespace() && a.GetMatchName() == b.GetMatchName() &&
			maps.Equal(a.GetMatchLabels().GetLabels(), b.GetMatchLabels().GetLabels())
	})
}

func sameAnswers(a, b map[string]*fnv1.Resources) bool {
	return maps.EqualFunc(a, b, func(a, b *fnv1.Resources) bool {
		return slices.EqualFunc(a.GetItems(), b.GetItems(), func(a, b *fnv1.Resource) bool {
			return a.GetResource() == b.GetResource()
		})
	})
}

// watches returns the objects whose change makes Crossplane run the function.
// A changed object is always a new value, so comparing pointers is enough.
func (c *Cluster) watches(id string, asked *fnv1.Requirements) []*structpb.Struct {
	order := c.Objects[id]
	all := []*structpb.Struct{order, c.Inputs[pbstruct.Text(order, "kind")]}
	for _, ref := range pbstruct.Items(order, refsPath...) {
		all = append(all, c.Objects[referredID(order, ref)])
	}
	return append(all, c.answered(asked)...)
}

func (c *Cluster) answered(asked *fnv1.Requirements) []*structpb.Struct {
	var all []*structpb.Struct
	for _, name := range slices.Sorted(maps.Keys(asked.GetResources())) {
		all = append(all, c.selected(asked.GetResources()[name])...)
	}
	return all
}
