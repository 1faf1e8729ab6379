package fault_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/platform/function-objectbucket/internal/fault"
)

func TestRefuseOthers(t *testing.T) {
	type rule struct {
		Prefix string `json:"prefix,omitempty"`
		Days   int    `json:"days,omitempty"`
	}
	type spec struct {
		Region string            `json:"region"`
		Events *bool             `json:"events,omitempty"`
		Tags   map[string]string `json:"tags,omitempty"`
		Hosts  []string          `json:"hosts,omitempty"`
		Free   *rule             `json:"free,omitempty"`
		Lock   *rule             `json:"lock,omitempty"`
		Rules  []rule            `json:"rules,omitempty"`
	}
	allowed := fault.Fields{"free": nil, "lock": {"days": nil}, "rules": {"prefix": nil}}
	for name, tc := range map[string]struct {
		spec spec
		want []string
	}{
		"Allowed":       {spec: spec{Free: &rule{"a", 1}, Lock: &rule{Days: 1}, Rules: []rule{{Prefix: "a"}}}},
		"EmptyIsNotSet": {spec: spec{Tags: map[string]string{}, Hosts: []string{}}},
		"FalseIsSet":    {spec{Events: new(false)}, []string{"spec.events: remove it"}},
		"EachIsNamed":   {spec{Region: "a", Hosts: []string{"b"}}, []string{"spec.region: remove it", "spec.hosts: remove it"}},
		"InAnObject":    {spec{Lock: &rule{"a", 1}}, []string{"spec.lock.prefix: remove it"}},
		"InAList":       {spec{Rules: []rule{{Prefix: "a"}, {"b", 1}}}, []string{"spec.rules[1].days: remove it"}},
	} {
		var faults fault.List
		allowed.RefuseOthers(&tc.spec, fault.Checker{Root: "spec", Faults: &faults}, "remove it")
		if diff := cmp.Diff(tc.want, faults.Lines(), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}
