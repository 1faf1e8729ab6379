// Package scenario is the harness for tests on a kube.Cluster: some steps, and what one order and its objects are after them.
package scenario

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// A CaseOn is a history on a cluster or on a view of one, and what comes of it.
type CaseOn[C any] struct {
	Reason string
	Args   []func(C)
	Want   Want
}

// A Case is a history, and the cluster after it.
type Case = CaseOn[*kube.Cluster]

// Table runs each case on a cluster of its own.
func Table[C any](t *testing.T, cases map[string]CaseOn[C], newCluster func(*testing.T) C, read func(C) Outcome) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t)
			Steps(tc.Args...)(c)
			if problems := tc.Want.Problems(read(c)); len(problems) > 0 {
				t.Errorf("%s\n%s", tc.Reason, strings.Join(problems, "\n"))
			}
		})
	}
}

// Run is Table for cases that are about what the cluster has stored.
func Run(t *testing.T, order string, cases map[string]Case, newCluster func(*testing.T) *kube.Cluster) {
	t.Helper()
	Table(t, cases, newCluster, func(c *kube.Cluster) Outcome { return Stored(c, order) })
}

// Show returns an object as YAML.
func Show(o *structpb.Struct) string {
	text, _ := yaml.Marshal(o.AsMap())
	return string(text)
}

// StateOf returns an order with all that is composed, as diff reads it from a cluster.
func StateOf(c *kube.Cluster, order string) change.State {
	state := change.State{Order: c.Objects[order], Resources: map[string]*structpb.Struct{}}
	for _, o := range c.Objects {
		if key := kube.KeyOf(o); key != "" && state.Order != nil {
			state.Resources[key] = o
		}
	}
	return state
}
