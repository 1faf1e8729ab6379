package order

import (
	"fmt"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/testfile"
	"example.com/platform/function-objectbucket/internal/xr"
)

var base = kube.YAML(`{metadata: {name: sync}, spec: {sourceNamespace: default, sourceName: app-config, targetNamespaces: [staging]}}`)

// make cases gives the same cases to check and to the API server.
func TestCases(t *testing.T) {
	cases := pbstruct.Items(kube.YAML(testfile.Read(t, "testdata/orders.yaml")), "cases")
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	for _, tc := range cases {
		// Only the commands and the API server judge every name.
		if pbstruct.At(tc, "metadata") != nil {
			continue
		}
		_, faults := Parse(kube.Merge(base, pbstruct.Set(nil, pbstruct.At(tc, "spec"), "spec")), xr.FromFiles)
		field, fix, got := pbstruct.Text(tc, "fault"), pbstruct.Text(tc, "check"), faults.String()
		if len(faults.Lines()) != min(1, len(field)) || !strings.HasPrefix(got, field) || !strings.Contains(got, fix) {
			t.Errorf("%v: got %q, want %q and %q", pbstruct.At(tc, "spec").AsInterface(), got, field, fix)
		}
	}
}

func TestLimits(t *testing.T) {
	listing := func(n int) string {
		names := make([]string, n)
		for i := range names {
			names[i] = fmt.Sprint("team-", i)
		}
		return `spec: {targetNamespaces: [` + strings.Join(names, ",") + `]}`
	}
	for patch, want := range map[string]string{
		listing(200): "",
		listing(201): "spec.targetNamespaces",
		`metadata: {name: ` + strings.Repeat("a", 63) + `}`: "",
		`metadata: {name: ` + strings.Repeat("a", 64) + `}`: "metadata.name",
		`spec: {targetNamespace: [a]}`:                      "spec.targetNamespace",
	} {
		if _, faults := Parse(kube.Merge(base, kube.YAML(patch)), xr.FromFiles); strings.Join(faults.Fields(), ",") != want {
			t.Errorf("%.80s: got %q, want a fault of %q", patch, faults.String(), want)
		}
	}
}
