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
func (in *inputs) kept(planned []xr.Resource) map[string]xr.Desired {
	send := map[string]xr.Desired{}
	for key, o := range in.Strays {
		// A stray must make way for a planned resource of its name.
		mustGo := o.Terminating() ||
			slices.ContainsFunc(planned, func(r xr.Resource) bool { return xr.RefTo(r.Manifest) == o.Ref() })
		if o.ObservesOnly() && mustGo {
			continue
		}
		send[key] = xr.Desired{Manifest: xr.WithPolicies(o.Keep(), xr.ObserveOnly), Ready: true, Observed: &o.Object}
	}
	for key, o := range in.Inherited {
		if !o.Terminating() {
			send[key] = xr.Desired{
				Manifest: xr.Annotated(o.KeepWhole(), ownership.AnnotationInherited, "true"), Ready: true, Observed: &o.Object,
			}
		}
	}
	return send
}

// withoutLabelDuringMigration keeps our label off a template's Bucket. Crossplane can stop
// in the middle of a response, and only the lack of that label tells of the move.
func (in *inputs) withoutLabelDuringMigration(bucket *structpb.Struct) *structpb.Struct {
	first := in.Objects[composed.KeyBucket]
	isUnmarked := func(o *composed.Object) bool { return o.Metadata.Annotations[ownership.AnnotationInherited] == "" }
	if first == nil || !in.Inherited.Any(isUnmarked) {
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
func (in *inputs) hasStatus() bool {
	s := &in.Order.Status
	return s.ARN != "" || s.OnDelete != "" || len(s.Awaiting) > 0
}

// awaiting returns the missing objects that a restore may still bring. An object
// that goes from a running order was deleted, and is not awaited.
func (in *inputs) awaiting(send map[string]xr.Desired) []string {
	var awaited []string
	for _, ref := range in.Missing {
		mayBeFirst := ref.Kind == composed.BucketType.Kind && in.Objects[composed.KeyBucket] == nil
		mayArrive := !in.hasStatus() || mayBeFirst || slices.Contains(in.Order.Status.Awaiting, ref.String())
		if mayArrive && !hasRef(send, ref) {
			awaited = append(awaited, ref.String())
		}
	}
	slices.Sort(awaited)
	return awaited
}

// keptNotes tells the team of the objects in this file.
func (in *inputs) keptNotes(progress xr.Progress) []string {
	var notes []string
	if len(in.Strays) > 0 {
		notes = append(notes, "These restored objects are copies, or have no place in this order, so they only observe: "+listOf(in.Strays)+". The platform team can delete them.")
	}
	if len(in.Inherited) > 0 {
		notes = append(notes, "These objects of the earlier Composition stay as they are: "+listOf(in.Inherited)+". The platform team can delete them.")
	}
	// While the order waits for more, its plan may yet have these.
	if awaited := in.awaiting(progress.Send); len(awaited) > 0 && len(progress.Waiting) == 0 {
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
