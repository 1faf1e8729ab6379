// Package chart takes one release of the chart through its life, with another group, other regions and another cost
// center pattern than the function's package was built with. It is one story, so the steps run in order.
// MinIO is real, and AWS's provider is a stand-in.
package chart

import (
	"fmt"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

const group = "platform.northwind.example"

var check = scenario.Check

func TestMain(m *testing.M) {
	cluster.Isolate()
	m.Run()
}

type site struct {
	*system.Platform

	orders []controlplane.Ref
}

func TestChart(t *testing.T) {
	s := &site{Platform: system.Start(t, "system-chart")}
	s.PublishChart(system.Default)
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"WithoutCrossplane", s.withoutCrossplane},
		{"TwoCommands", s.twoCommands},
		{"Refusals", s.refusals},
		{"Growing", s.growing},
		{"Rollback", s.rollback},
		{"FaultySettings", s.faultySettings},
		{"Uninstall", s.uninstall},
		{"NewVersion", s.newVersion},
		{"RemovingAnAPI", s.removingAnAPI},
	} {
		if !t.Run(step.name, step.run) {
			return
		}
	}
}

// firstValues are the manual's. This cluster serves the packages without a login under ghcr.io.
func firstValues() string {
	return project.Page("install.md").Section("2. Install the platform").Blocks("yaml")[0] + "registry: ghcr.io/platform\n"
}

func grownValues() string {
	return strings.NewReplacer(
		"us-west-2]", "us-west-2, eu-central-1]",
		"objectbucket:\n", "objectbucket:\n  backends: [aws, minio]\n",
	).Replace(firstValues()) + `minio: {providerConfig: {endpoint: "http://minio.minio.svc.cluster.local:9000"}}
tenantnamespace: {enabled: true}
`
}

func (s *site) install(t *testing.T, values string) error {
	s.WriteValues(t, values)
	return s.Try(system.InstallTheChart())
}

func (s *site) helm(t *testing.T, command string) {
	s.Follow(t, "helm --namespace crossplane-system "+command)
}

// order places an order, and waits until it is Ready.
func (s *site) order(t *testing.T, kind, namespace, name, spec string) *scenario.Order {
	o := s.World.OrderNamed(t, namespace, name)
	o.APIVersion, o.Kind = group+"/v1alpha1", kind
	check(t, s.Admin.Apply(fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {namespace: %q, name: %s}, spec: {%s}}", o.APIVersion, kind, namespace, name, spec)))
	s.orders = append(s.orders, o.Ref)
	return o.Await("Available").AwaitReady()
}

// state has each order and its objects, once each has run again.
func (s *site) state(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, ref := range s.orders {
		o := s.World.OrderNamed(t, ref.Namespace, ref.Name)
		o.Ref = ref
		// This changes nothing but the generation.
		if pbstruct.At(o.Get().Raw, "spec", "crossplane", "compositionRevisionSelector") == nil {
			o.Edit(`crossplane: {compositionRevisionSelector: {matchLabels: {}}}`)
		} else {
			o.Edit(`crossplane: {compositionRevisionSelector: null}`)
		}
		order := o.AwaitState("Available")
		all[ref.Name] = fmt.Sprint(pbstruct.Text(order.Raw, "metadata", "uid"), pbstruct.Text(order.Raw, "metadata", "deletionTimestamp"),
			pbstruct.Text(order.Raw, "spec", "region"), pbstruct.Text(order.Raw, "spec", "crossplane", "compositionRef", "name"))
		for key, object := range project.Must(s.Composed(order)) {
			content := pbstruct.Without(object.Raw, "status", "metadata").AsMap()
			content["metadata"] = pbstruct.Without(pbstruct.Object(object.Raw, "metadata"), "resourceVersion", "managedFields").AsMap()
			all[ref.Name+" "+key] = fmt.Sprint(content)
		}
	}
	return all
}
