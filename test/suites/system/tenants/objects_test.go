package tenants

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func (s *site) object(t *testing.T, ref controlplane.Ref) *simulator.Object {
	t.Helper()
	o, err := s.Get(ref)
	check(t, err)
	return o
}

// awaitField waits until an object has a string at a path.
func (s *site) awaitField(t *testing.T, ref controlplane.Ref, want string, path ...string) {
	t.Helper()
	check(t, project.Await(func() error {
		o, err := s.Get(ref)
		if got := pbstruct.Text(o.Raw, path...); err == nil && got != want {
			return fmt.Errorf("%s of %v is %q, want %q", strings.Join(path, "."), ref, got, want)
		}
		return err
	}))
}

// A snapshot has what must not change about some objects: who they are, and what they say.
type snapshot map[controlplane.Ref]any

func (s *site) snapshot(t *testing.T, refs ...controlplane.Ref) snapshot {
	t.Helper()
	all := snapshot{}
	for _, ref := range refs {
		o := s.object(t, ref)
		all[ref] = []any{
			pbstruct.Text(o.Raw, "metadata", "uid"), o.Terminating(), o.Metadata.Labels, o.Data,
			pbstruct.At(o.Raw, "spec").AsInterface(), pbstruct.At(o.Raw, "subjects").AsInterface(),
		}
	}
	return all
}

func (s *site) unchanged(t *testing.T, before snapshot) {
	t.Helper()
	for ref, was := range before {
		if diff := cmp.Diff(was, s.snapshot(t, ref)[ref]); diff != "" {
			t.Errorf("%v has changed: -before, +after:\n%s", ref, diff)
		}
	}
}

// awaitCollected waits until the garbage collector has dealt with some objects
// of a deleted order. It has then deleted each one, or taken the order from its owners.
func (s *site) awaitCollected(t *testing.T, refs ...controlplane.Ref) {
	t.Helper()
	for _, ref := range refs {
		await(t, fmt.Sprint(ref, " is no longer the order's"), func() bool {
			o := s.object(t, ref)
			return o.Terminating() || !slices.Contains(ownerKinds(o), "TenantNamespace")
		})
	}
}

func ownerKinds(o *simulator.Object) (kinds []string) {
	for _, owner := range pbstruct.At(o.Raw, "metadata", "ownerReferences").GetListValue().GetValues() {
		kinds = append(kinds, pbstruct.Text(owner.GetStructValue(), "kind"))
	}
	return kinds
}

// configure changes the settings for the rest of a step, and then empties them again.
func (s *site) configure(t *testing.T, data string) {
	t.Helper()
	check(t, s.Patch(controlplane.TenantSettings, `data: {`+data+`}`))
	t.Cleanup(func() { check(t, s.Patch(controlplane.TenantSettings, `data: null`)) })
}
