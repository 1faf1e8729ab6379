package xr_test

import (
	"slices"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/xr"
)

func TestEachQuestionHasItsOwnKey(t *testing.T) {
	bucket, other := xr.Type{APIVersion: "a.example.com/v1", Kind: "Bucket"}, xr.Type{APIVersion: "b.example.com/v1", Kind: "Bucket"}
	ask := func(l *xr.Lookups) []xr.Answer {
		return []xr.Answer{
			l.Named(bucket, "a", "x"), l.Named(bucket, "b", "x"), l.Named(bucket, "", "x"), l.Named(other, "a", "x"),
			l.Labelled(bucket, "a", "x", "y"), l.Labelled(bucket, "b", "x", "y"),
		}
	}
	first := xr.NewRequest(nil).Lookups
	questions := len(ask(first))
	if got := len(first.Requirements().GetResources()); got != questions || !first.Pending() {
		t.Fatalf("%d questions give %d requirements, and pending is %t", questions, got, first.Pending())
	}

	// Crossplane answers each with an object that repeats the question.
	req := &fnv1.RunFunctionRequest{RequiredResources: map[string]*fnv1.Resources{}}
	for key, q := range first.Requirements().GetResources() {
		found := kube.YAML(`for: "` + q.GetApiVersion()[:1] + "/" + q.GetNamespace() + "/" + q.GetMatchName() + `"`)
		req.RequiredResources[key] = &fnv1.Resources{Items: []*fnv1.Resource{{Resource: found}}}
	}
	second := xr.NewRequest(req).Lookups
	var got []string
	for _, answer := range ask(second) {
		got = append(got, pbstruct.Text(answer.First(), "for"))
	}
	if diff := cmp.Diff([]string{"a/a/x", "a/b/x", "a//x", "b/a/x", "a/a/", "a/b/"}, got); diff != "" || second.Pending() {
		t.Errorf("pending is %t; -want, +got:\n%s", second.Pending(), diff)
	}
}

func TestGate(t *testing.T) {
	named := func(name string) *structpb.Struct { return kube.YAML("name: " + name) }
	live, terminating := new(xr.ReadObject(nil)), new(xr.ReadObject(kube.YAML(`metadata: {deletionTimestamp: "2026"}`)))
	first := []string{"first"}
	type want struct {
		Sent  string
		Ready bool
	}
	cases := map[string]struct {
		reason       string
		firstIsReady bool
		args         xr.Resource
		want         want
	}{
		"New":         {"A resource with nothing to confirm is not ready before it exists.", true, xr.Resource{Confirmed: true, After: first}, want{Sent: "final"}},
		"Exists":      {"Then it is.", true, xr.Resource{Confirmed: true, Observed: live}, want{Sent: "final", Ready: true}},
		"Unconfirmed": {"An object must show what is planned.", true, xr.Resource{Observed: live}, want{Sent: "final"}},
		"Terminating": {"One that is being deleted is not ready.", true, xr.Resource{Confirmed: true, Observed: terminating}, want{Sent: "final"}},
		"Waits":       {"A new resource waits for those before it.", false, xr.Resource{After: first}, want{}},
		"NeverCloses": {"An observed one does not, or it would be deleted.", false, xr.Resource{After: first, Observed: live}, want{Sent: "final"}},
		"Meanwhile":   {"Its change can wait.", false, xr.Resource{After: first, Observed: live, Meanwhile: named("old")}, want{Sent: "old"}},
		"ChangeGoes":  {"But only for so long.", true, xr.Resource{After: first, Observed: live, Meanwhile: named("old")}, want{Sent: "final"}},
		"Interim":     {"An interim step is never ready.", true, xr.Resource{Confirmed: true, Observed: live, Interim: named("step")}, want{Sent: "step"}},
		"Blocked":     {"A name that may be taken is not used.", true, xr.Resource{Blocked: true}, want{}},
	}
	for name, tc := range cases {
		tc.args.Key, tc.args.Manifest = "second", named("final")
		p := xr.Gate([]xr.Resource{{Key: "first", Observed: live, Confirmed: tc.firstIsReady}, tc.args})
		got := want{Sent: pbstruct.Text(p.Send["second"].Manifest, "name"), Ready: p.Send["second"].Ready}
		if diff := cmp.Diff(tc.want, got); diff != "" || slices.Contains(p.Waiting, "second") == tc.want.Ready {
			t.Errorf("%s: %s\nwaiting for %v; -want, +got:\n%s", name, tc.reason, p.Waiting, diff)
		}
	}
}
