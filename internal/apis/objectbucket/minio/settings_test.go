package minio

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/xr"
)

// rulesOf returns the paths of a type's rules. Each permission in allow is one.
func rulesOf(rules reflect.Type) []string {
	var paths []string
	for field := range rules.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "allow" {
			paths = append(paths, name)
			continue
		}
		for _, permission := range rulesOf(field.Type.Elem()) {
			paths = append(paths, "allow."+permission)
		}
	}
	return paths
}

func TestOnlyOnAWS(t *testing.T) {
	onMinIO := rulesOf(reflect.TypeFor[v1beta1.MinIORules]())
	want := slices.DeleteFunc(rulesOf(reflect.TypeFor[v1beta1.Rules]()), func(rule string) bool { return slices.Contains(onMinIO, rule) })
	if diff := cmp.Diff(want, onlyOnAWS, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("onlyOnAWS: -want, +got:\n%s", diff)
	}
}

func TestEveryMinIORuleTakesEffect(t *testing.T) {
	const rules = `namePrefix: a, regions: [eu-north-1], providerConfigRef: {kind: ProviderConfig, name: own}, rebindProviderConfig: true, tags: {a: b},
  baseline: None, keepOldVersionsDays: 7, quotaGi: 5, allow: {forceDestroy: true, complianceLock: true}, costCenters: ["1000"], importable: [a]`
	want := &settings.Effective{
		NamePrefix: "a", Regions: []string{"eu-north-1"},
		ProviderConfigRef:    v1beta1.ProviderConfigRef{Kind: "ProviderConfig", Name: "own"},
		RebindProviderConfig: true,
		Tags:                 map[string]string{"a": "b"}, Baseline: "None", KeepOldVersionsDays: 7, QuotaGi: 5, AllowForceDestroy: true, AllowComplianceLock: true,
		CostCenters: []string{"1000"}, Importable: []string{"a"},
	}
	for _, rule := range rulesOf(reflect.TypeFor[v1beta1.MinIORules]()) {
		if !strings.Contains(rules, strings.TrimPrefix(rule, "allow.")+":") {
			t.Errorf("this test lacks the rule %s", rule)
		}
	}
	for _, input := range []string{`{` + rules + `}`, `tenants: [{namespaces: [team-a], ` + rules + `}]`} {
		req := &xr.Request{Composite: kube.YAML(`metadata: {namespace: team-a}`), Input: kube.YAML(input)}
		got, read := settings.Read(req, Backend.Settings)
		ignored := cmp.Options{cmpopts.IgnoreUnexported(settings.Effective{}), cmpopts.IgnoreFields(settings.Effective{}, "DefaultRegion")}
		if diff := cmp.Diff(want, got, ignored); diff != "" || read.InputFaults.Any() {
			t.Errorf("%s: -want, +got:\n%s\nfaults: %s", input, diff, read.Problem())
		}
	}
}
