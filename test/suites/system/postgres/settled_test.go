package postgres

import (
	"bytes"
	"encoding/base64"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/teams"
)

// databases returns every order.
func (s *site) databases(t *testing.T) (all []database) {
	t.Helper()
	for _, o := range project.Must(s.List(controlplane.OrderAPIVersion, teams.Kind, "")) {
		all = append(all, database{Team: s.TeamNamed(t, o.Metadata.Namespace), Name: o.Metadata.Name})
	}
	if len(all) == 0 {
		t.Fatal("this step needs the databases of the step Orders")
	}
	return all
}

// versions has the resource version of each order, of what it has composed, and of its events.
func versions(all []database) map[controlplane.Ref]string {
	found := map[controlplane.Ref]string{}
	for _, d := range all {
		order := d.Get(d.Self())
		objects := append(slices.Collect(maps.Values(project.Must(d.Site.Composed(order)))), order)
		for _, e := range project.Must(d.Site.List("v1", "Event", d.Team.Name)) {
			if pbstruct.Text(e.Raw, "involvedObject", "kind") == teams.Kind {
				objects = append(objects, e)
			}
		}
		for _, o := range objects {
			found[controlplane.RefTo(o)] = pbstruct.Text(o.Raw, "metadata", "resourceVersion")
		}
	}
	return found
}

func (s *site) settled(t *testing.T) {
	all := s.databases(t)
	// The last writes of a change come a moment after Ready. An order in a loop never gets past this.
	before, since := versions(all), time.Now()
	scenario.Await(t, "nothing is written for the databases", func() bool {
		if now := versions(all); !maps.Equal(now, before) {
			before, since = now, time.Now()
		}
		return time.Since(since) > 3*time.Second
	})

	// Crossplane watches the settings, so a new annotation there runs every order again.
	for range 3 {
		runs := s.FunctionRuns(t, teams.Kind)
		check(t, s.Poll(settings))
		scenario.Await(t, "every order has run again", func() bool { return s.FunctionRuns(t, teams.Kind) >= runs+len(all) })
	}
	if diff := cmp.Diff(before, versions(all)); diff != "" || len(before) < 4*len(all) {
		t.Errorf("%d settled orders with %d objects wrote these:\n%s", len(all), len(before), diff)
	}
}

// noPasswordLeaks reads every log, every state of the orders and Clusters, and all objects but Secrets.
func (s *site) noPasswordLeaks(t *testing.T) {
	resources := slices.DeleteFunc(strings.Fields(s.Kubectl(t, "api-resources --verbs=list --output=name")), func(name string) bool {
		// The API is being deleted, and its log has the orders.
		return name == "secrets" || strings.HasPrefix(name, "postgresdatabases.")
	})
	texts := map[string][]byte{"the API server's objects": []byte(s.Kubectl(t,
		"get --all-namespaces --show-managed-fields --output=json "+strings.Join(resources, ",")))}
	for _, pattern := range []string{"*.log", "pods/*"} {
		for _, file := range project.Must(filepath.Glob(filepath.Join(s.Logs, pattern))) {
			texts[filepath.Base(file)] = project.Must(os.ReadFile(file))
		}
	}
	names := strings.Join(slices.Collect(maps.Keys(texts)), " ")
	if !strings.Contains(names, "function-objectbucket") || !strings.Contains(names, "crossplane-system_crossplane-") ||
		!bytes.Contains(texts["postgresdatabases.log"], []byte("secretName")) {
		t.Fatalf("the logs lack the function, Crossplane or the orders: %s", names)
	}

	searched := 0
	for key := range s.Passwords.Range {
		searched++
		// This part needs no escaping in a URL or in JSON. Base64 has three forms of it, by its place in a value.
		password := key.(string)[:24]
		forms := []string{password}
		for skip := range 3 {
			forms = append(forms, base64.StdEncoding.EncodeToString([]byte(password[skip:skip+21])))
		}
		for name, text := range texts {
			if slices.ContainsFunc(forms, func(form string) bool { return bytes.Contains(text, []byte(form)) }) {
				t.Errorf("the password %s is in %s", key, name)
			}
		}
	}
	if searched < 3 {
		t.Errorf("searched for only %d passwords", searched)
	}
}
