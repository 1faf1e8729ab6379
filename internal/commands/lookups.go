package commands

import (
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file answers the look-ups of an order from the files that it came with.

// find returns the objects that answer a question of an API, sorted by namespace and name.
func (set *fileSet) find(api *API, question *fnv1.ResourceSelector) []*structpb.Struct {
	t := xr.Type{APIVersion: question.GetApiVersion(), Kind: question.GetKind()}
	if !slices.Contains(api.Reads, t.Kind) {
		return nil
	}
	// An order must not find what it composes itself.
	all := set.read(t)
	if !slices.Contains(api.Provides, t.Kind) {
		all = set.complete(t)
	}
	var found []*structpb.Struct
	selector := labels.ValidatedSetSelector(question.GetMatchLabels().GetLabels())
	for _, namespace := range keysOrOnly(all, question.GetNamespace()) {
		for _, name := range keysOrOnly(all[namespace], question.GetMatchName()) {
			e := all[namespace][name]
			if !selector.Matches(labels.Set(e.labels)) {
				continue
			}
			object := e.object.unpack()
			// A second order is a fault of its own.
			if what := "the " + t.Kind + " " + xr.IDOf(object); e.twin != "" && set.apiOf(object) == nil && set.isNew(what) {
				set.warn(place{file: e.twin}, set.lenient+what+" is also in "+e.file+", and that one is used: give only the files of one cluster")
			}
			found = append(found, object)
		}
	}
	if name := question.GetMatchName(); found == nil && name != "" && set.earlier != nil {
		set.warnIfGone(t, question.GetNamespace(), name)
	}
	return found
}

// Files need not have all that an order reads, so the order itself would not miss it.
func (set *fileSet) warnIfGone(t xr.Type, namespace, name string) {
	if e, was := set.earlier.read(t)[namespace][name]; was {
		if what := "the " + t.Kind + " " + xr.IDOf(e.object.unpack()); set.isNew(what) {
			set.warn(place{file: e.file}, what+" is only on the old side, and an order still looks for it: what its removal does is not shown")
		}
	}
}

// complete adds to the files' objects those that stay in the cluster, and those that orders compose.
func (set *fileSet) complete(t xr.Type) objects {
	if all, isDone := set.all[t.Kind]; isDone {
		return all
	}
	all, composed := objects{}, set.composed(t)
	if set.earlier != nil && set.earlier.isLive && set.apiNamed(t.Kind) == nil {
		set.earlier.addLive(t, all, composed)
	}
	set.read(t).each(all.put)
	composed.each(func(namespace, name string, e entry) {
		if there, exists := all[namespace][name]; exists {
			there.labels = maps.Clone(there.labels)
			maps.Copy(there.labels, e.labels)
			there.object = pack(withLabels(there.object.unpack(), there.labels))
			e = there
		}
		all.put(namespace, name, e)
	})
	set.all[t.Kind] = all
	return all
}

// addLive adds the objects of a cluster. One that an order composes anew loses the labels of the old order.
func (set *fileSet) addLive(t xr.Type, to, composedAnew objects) {
	composed := set.composed(t)
	set.read(t).each(func(namespace, name string, e entry) {
		if pbstruct.At(e.object.unpack(), "metadata", "uid") == nil {
			return
		}
		if _, isComposed := composedAnew[namespace][name]; isComposed {
			e.labels = maps.Clone(e.labels)
			maps.DeleteFunc(e.labels, func(key, _ string) bool {
				_, wasOrdered := composed[namespace][name].labels[key]
				return wasOrdered
			})
		}
		to.put(namespace, name, e)
	})
}

// composed returns the objects of a type that the orders in the files provide.
func (set *fileSet) composed(t xr.Type) objects {
	found := objects{}
	for i := range set.APIs {
		api := &set.APIs[i]
		if !slices.Contains(api.Provides, t.Kind) {
			continue
		}
		set.read(api.Type).each(func(_, _ string, e entry) {
			o := set.orderFrom(api, e.object.unpack())
			for _, resource := range planned(o, &api.Run(o.request()).Details) {
				if object := set.asStored(resource, t); object != nil {
					found.add(object, e.file)
				}
			}
		})
	}
	return found
}
