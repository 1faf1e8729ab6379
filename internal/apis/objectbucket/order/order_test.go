package order_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/xr"
)

func faultsOf(spec *structpb.Struct) []string {
	c := simulator.New()
	c.EditSpec(spec)
	_, faults := order.Parse(c.Order(), "eu-central-1", costcenter.Default, xr.FromFiles)
	return faults.Lines()
}

func expect(t *testing.T, spec *structpb.Struct, want string) {
	t.Helper()
	got := faultsOf(spec)
	isAsWanted := len(got) == 0
	if want != "" {
		isAsWanted = len(got) == 1 && strings.HasPrefix(got[0], want)
	}
	if !isAsWanted {
		t.Errorf("%.300s\nhas the faults %q, want only %q", protojson.MarshalOptions{}.Format(spec), got, want)
	}
}

func TestSharedTable(t *testing.T) {
	text, err := os.ReadFile("testdata/orders.yaml")
	if err != nil {
		t.Fatal(err)
	}
	cases := pbstruct.At(kube.YAML(string(text)), "cases").GetListValue().GetValues()
	if len(cases) == 0 {
		t.Fatal("the table is empty")
	}
	for _, tc := range cases {
		// Only the commands and the API server judge names, which make cases shows.
		if tc := tc.GetStructValue(); pbstruct.At(tc, "metadata") == nil {
			expect(t, pbstruct.Object(tc, "spec"), pbstruct.Text(tc, "fault"))
		}
	}
}

func TestLimits(t *testing.T) {
	repeat := func(format string, n int) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ",")
	}
	cases := []struct {
		field string
		limit int
		spec  func(n int) string
	}{
		{"spec.tags", 43, func(n int) string { return `tags: {` + repeat("k%d: v", n) + `}` }},
		{"spec.tags", 128, func(n int) string { return `tags: {` + strings.Repeat("ä", n) + `: v}` }},
		{"spec.tags", 256, func(n int) string { return `tags: {k: ` + strings.Repeat("ä", n) + `}` }},
		{"spec.lifecycle", 20, func(n int) string { return `lifecycle: [` + repeat("{prefix: p%d/, expireAfterDays: 1}", n) + `]` }},
		{"spec.access", 20, func(n int) string { return `access: [` + repeat("{serviceAccount: a%d, level: Read}", n) + `]` }},
		{"spec.cors", 10, func(n int) string { return `cors: [` + repeat(`{origins: ["https://a%d"], methods: [GET]}`, n) + `]` }},
	}
	for _, tc := range cases {
		expect(t, kube.YAML(tc.spec(tc.limit)), "")
		expect(t, kube.YAML(tc.spec(tc.limit+1)), tc.field)
	}
	expect(t, kube.YAML(`access: [`+repeat("%d", pbstruct.MaxEntries+1)+`]`), "spec.access: has 10001 entries")

	if got := faultsOf(kube.YAML("{" + repeat("unknown%d: 1", 500) + "}")); len(got) != 51 || got[50] != "and 450 more" {
		t.Errorf("500 faults give %d lines that end in %q, want 50 and a count", len(got), got[len(got)-1])
	}
}
