package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/testfile"
)

var update = flag.Bool("update", false, "rewrite the examples' expected.yaml")

func TestExamples(t *testing.T) {
	orders, _ := filepath.Glob("example/*/xr.yaml")
	for _, file := range append(orders, "example/xr.yaml") {
		dir := filepath.Dir(file)
		t.Run(dir, func(t *testing.T) {
			settings := ""
			if dir != "example" {
				settings = filepath.Join(dir, "settings.yaml")
			}
			// A ConfigMapSync's example has its source beside it.
			orders := testfile.Read(t, file)
			if source, err := os.ReadFile(filepath.Join(dir, "source.yaml")); err == nil {
				orders += "---\n" + string(source)
			}
			got, err := runPreview("-", settings, orders)
			if err != nil {
				t.Fatalf("%v:\n%s", err, got)
			}
			golden := filepath.Join(dir, "expected.yaml")
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(testfile.Read(t, golden), got); diff != "" {
				t.Errorf("-want, +got (make golden accepts it):\n%s", diff)
			}
		})
	}
}

func TestRecipes(t *testing.T) {
	out, err := runPreview("example/recipes/orders.yaml", "example/recipes/settings.yaml", "")
	if orders := strings.Count(out, "# ObjectBucket "); err != nil || orders != 12 {
		t.Errorf("got %d orders and the error %v, want twelve:\n%s", orders, err, out)
	}
}

func TestActivationPolicy(t *testing.T) {
	var want, got []string
	managed := []string{composed.BucketType.Kind}
	for _, c := range composed.Configurations {
		managed = append(managed, c.Type.Kind)
	}
	for _, kind := range managed {
		plural := strings.NewReplacer("ys", "ies", "controlss", "controls").Replace(strings.ToLower(kind) + "s")
		want = append(want, plural+".s3.aws.m.upbound.io")
	}
	for _, v := range pbstruct.At(kube.YAML(testfile.Read(t, "package/configuration/activation.yaml")), "spec", "activate").GetListValue().GetValues() {
		got = append(got, v.GetStringValue())
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("the activation policy must have exactly the kinds that we compose: -want, +got:\n%s", diff)
	}
}
