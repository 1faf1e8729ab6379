package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/plan"
	"example.com/platform/function-objectbucket/internal/preview"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

var update = flag.Bool("update", false, "rewrite the examples' expected.yaml")

func read(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func TestExamples(t *testing.T) {
	orders, _ := filepath.Glob("example/*/xr.yaml")
	for _, xr := range append(orders, "example/xr.yaml") {
		dir := filepath.Dir(xr)
		t.Run(dir, func(t *testing.T) {
			options := preview.Options{Orders: []string{xr}}
			if dir != "example" {
				options.Settings = filepath.Join(dir, "settings.yaml")
			}
			var got bytes.Buffer
			if err := preview.Run(options, nil, &got, &got); err != nil {
				t.Fatalf("%v:\n%s", err, &got)
			}
			golden := filepath.Join(dir, "expected.yaml")
			if *update {
				if err := os.WriteFile(golden, got.Bytes(), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(read(t, golden), got.String()); diff != "" {
				t.Errorf("-want, +got (make golden accepts it):\n%s", diff)
			}
		})
	}
}

func TestActivationPolicy(t *testing.T) {
	var want, got []string
	for _, kind := range plan.ManagedKinds() {
		plural := strings.NewReplacer("policys", "policies", "controlss", "controls").Replace(strings.ToLower(kind) + "s")
		want = append(want, plural+".s3.aws.m.upbound.io")
	}
	for _, v := range pbstruct.At(simulator.YAML(read(t, "package/configuration/activation.yaml")), "spec", "activate").GetListValue().GetValues() {
		got = append(got, v.GetStringValue())
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("the activation policy must have exactly the kinds that we compose: -want, +got:\n%s", diff)
	}
}
