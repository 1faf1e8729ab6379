package objectbucket

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/ownership"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file is about the objects that no plan has: strays, what a template has
// left, and those that are missing.

// kept returns the strays and the inherited objects, by key. One that someone deletes may go.
func (k *known) kept(planned map[string]xr.Desired) map[string]xr.Desired {
	send := map[string]xr.Desired{}
	for key, o := range k.Strays {
		// A stray must make way for a planned resource of its name.
		if o.ObservesOnly() && (o.Terminating() || hasRef(planned, o.Ref())) {
			continue
		}
		send[key] = xr.Desired{Manifest: xr.WithPolicies(o.Keep(), xr.ObserveOnly), Ready: true, Observed: &o.Object}
	}
	for key, o := range k.Inherited {
		if !o.Terminating() {
			send[key] = xr.Desired{Manifest: xr.Annotated(o.KeepWhole(), ownership.AnnotationInherited, "true"), Ready: true, Observed: &o.Object}
		}
	}
	return send
}

// untilInheritedIsMarked keeps our label off a template's Bucket. Crossplane can stop
// in the middle of a response, and only the lack of that label tells of the move.
func (k *known) untilInheritedIsMarked(bucket *structpb.Struct) *structpb.Struct {
	first := k.Objects[composed.KeyBucket]
	isUnmarked := func(o *composed.Object) bool { return o.Metadata.Annotations[ownership.AnnotationInherited] == "" }
	if first == nil || !k.Inherited.Any(isUnmarked) {
		return bucket
	}
	return pbstruct.SetObject(bucket, pbstruct.Without(pbstruct.Object(bucket, "metadata"), "labels"), "metadata")
}

func hasRef(resources map[string]xr.Desired, ref xr.Ref) bool {
	for _, r := range resources {
		if xr.RefTo(r.Manifest) == ref {
			return true
		}
	}
	return false
}

// hasStatus is false for a new order, and for one that was just restored.
func (k *known) hasStatus() bool {
	s := &k.Order.Status
	return s.ARN != "" || s.OnDelete != "" || len(s.Awaiting) > 0
}

// awaiting returns the missing objects that a restore may still bring. An object
// that goes from a running order was deleted, and is not awaited.
func (k *known) awaiting(send map[string]xr.Desired) []string {
	var awaited []string
	for _, ref := range k.Missing {
		mayBeFirst := ref.Kind == composed.BucketType.Kind && k.Objects[composed.KeyBucket] == nil
		if !hasRef(send, ref) && (!k.hasStatus() || mayBeFirst || slices.Contains(k.Order.Status.Awaiting, ref.String())) {
			awaited = append(awaited, ref.String())
		}
	}
	slices.Sort(awaited)
	return awaited
}

// keptNotes tells the team of the objects in this file.
func (k *known) keptNotes(progress xr.Progress) []string {
	var notes []string
	if len(k.Strays) > 0 {
		notes = append(notes, "These restored objects are copies, or have no place in this order, so they only observe: "+listOf(k.Strays)+". The platform team can delete them.")
	}
	if len(k.Inherited) > 0 {
		notes = append(notes, "These objects of the earlier Composition stay as they are: "+listOf(k.Inherited)+". The platform team can delete them.")
	}
	// While the order waits for more, its plan may yet have these.
	if awaited := k.awaiting(progress.Send); len(awaited) > 0 && len(progress.Waiting) == 0 {
		notes = append(notes, "The order works without these missing objects, and takes them back if a restore brings them: "+strings.Join(awaited, ", ")+
			". To stop waiting, the platform team can remove status.awaiting.")
	}
	return notes
}

func listOf(objects composed.Objects) string {
	var refs []string
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		refs = append(refs, objects[key].Ref().String())
	}
	return strings.Join(refs, ", ")
}
