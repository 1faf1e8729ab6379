// Package scenario runs table tests on a kube.Cluster: some steps, and what one order and its objects are after them.
package scenario

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// Absent in Want.Has says that there is no such object.
const Absent = "absent"

// Namespace is the one that the cases are about.
const Namespace = "shop"

// A Step is something that happens to a cluster.
type Step func(*kube.Cluster)

// A Case is a history, and the cluster after it.
type Case struct {
	Reason string
	Args   []Step
	Want   Want
}

// Want describes an order and objects.
type Want struct {
	// Reason is that of the order's condition Provisioned.
	Reason       string
	Fatal, Ready bool
	// Says are parts of the condition's message.
	Says []string
	// Has is YAML that an object must contain, or Absent. Lacks is text that it must not have.
	Has, Lacks map[string]string
	// InNamespace, unless nil, are all the objects that are in Namespace.
	InNamespace []string
}

// Steps joins steps.
func Steps(all ...Step) Step {
	return func(c *kube.Cluster) {
		for _, s := range all {
			s(c)
		}
	}
}

// Create adds an object from YAML.
func Create(manifest string) Step { return func(c *kube.Cluster) { c.Create(manifest) } }

// Patch applies a merge patch in YAML.
func Patch(id, text string) Step { return func(c *kube.Cluster) { c.Patch(id, text) } }

// Remove deletes an object.
func Remove(id string) Step { return func(c *kube.Cluster) { c.Delete(id) } }

// Run runs each case on a cluster of its own.
func Run(t *testing.T, order string, cases map[string]Case, newCluster func(*testing.T) *kube.Cluster) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t)
			Steps(tc.Args...)(c)
			if problems := tc.Want.Check(c, order); len(problems) > 0 {
				t.Errorf("%s\n%s", tc.Reason, strings.Join(problems, "\n"))
			}
		})
	}
}

// Check returns how a cluster differs.
func (w Want) Check(c *kube.Cluster, order string) (problems []string) {
	equal := func(what string, want, got any) {
		if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare), cmpopts.EquateEmpty()); diff != "" {
			problems = append(problems, what+": -want, +got:\n"+diff)
		}
	}
	o := c.Objects[order]
	message := kube.ConditionOf(o, "Provisioned").Message
	equal("the reason, with "+message, w.Reason, kube.ConditionOf(o, "Provisioned").Reason)
	equal("fatal", w.Fatal, kube.ConditionOf(o, "Synced").Status == "False")
	equal("ready", w.Ready || w.Reason == "Available", kube.ConditionOf(o, "Ready").Status == "True")
	for _, text := range w.Says {
		if !strings.Contains(message, text) {
			problems = append(problems, "the message lacks "+text+": "+message)
		}
	}
	for id, part := range w.Has {
		if got := c.Objects[id]; (got == nil) != (part == Absent) || got != nil && !pbstruct.Contains(got, kube.YAML(part)) {
			problems = append(problems, id+": want "+part+", got:\n"+Show(got))
		}
	}
	for id, text := range w.Lacks {
		if got := c.Objects[id]; got == nil || strings.Contains(Show(got), text) {
			problems = append(problems, id+": want it without "+text+", got:\n"+Show(got))
		}
	}
	if w.InNamespace != nil {
		equal("the objects", w.InNamespace, slices.DeleteFunc(c.IDs(""), func(id string) bool { return !strings.Contains(id, "/"+Namespace+"/") }))
	}
	return problems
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
		if key := pbstruct.Text(o, "metadata", "annotations", kube.AnnotationKey); key != "" && state.Order != nil {
			state.Resources[key] = o
		}
	}
	return state
}
