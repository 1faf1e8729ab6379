package minio

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/minio/minio-go/v7/pkg/lifecycle"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// A trace is MinIO's own list of the calls that it gets.
type trace struct{ file string }

func (s *site) startTrace(t *testing.T) trace {
	tr := trace{filepath.Join(t.TempDir(), "trace")}
	mc := project.Start(tr.file, s.server.Environment(), project.Tool("mc"), "admin", "trace", "--json", "--verbose", "--call", "s3,internal", "minio")
	t.Cleanup(func() { mc.Stop(syscall.SIGKILL) })
	return tr
}

// calls returns each call's method and name.
func (tr trace) calls() (all []string) {
	for line := range bytes.Lines(project.Must(os.ReadFile(tr.file))) {
		var call struct {
			API     string
			Request struct{ Method string }
		}
		if json.Unmarshal(line, &call) == nil {
			all = append(all, call.Request.Method+" "+call.API)
		}
	}
	return all
}

func (tr trace) count(call string) int { return strings.Count(strings.Join(tr.calls(), "\n"), call) }

func (tr trace) writes() []string {
	return slices.DeleteFunc(tr.calls(), func(call string) bool { return strings.HasPrefix(call, "GET ") || strings.HasPrefix(call, "HEAD ") })
}

var writeRequest = regexp.MustCompile(`(?m)^apiserver_request_total\{.*(group="minio[^"]*"|resource="(objectbuckets|secrets|configmaps)").*` +
	`verb="(POST|PUT|PATCH|APPLY|DELETE)".*$`)

// writeRequests also counts requests that change nothing. The order's events are in its Versions.
func (s *site) writeRequests(t *testing.T) string {
	return strings.Join(writeRequest.FindAllString(s.Kubectl(t, "get --raw /metrics"), -1), "\n")
}

func (s *site) settledOrder(t *testing.T) {
	// The test need not wait a minute for each poll. The log at this level is searched for keys later.
	s.restartProvider(t, "--poll=2s", "--debug")
	defer s.restartProvider(t)
	o := s.World.OrderNamed(t, "team-a", "reports").Await("Available")
	key, tr := s.key(t, o, "app"), s.startTrace(t)
	awaitPolls := func(n int) {
		buckets, users := tr.count("s3.GetBucketVersioning"), tr.count("admin.GetUserInfo")
		await(t, "the provider polls", func() bool {
			return tr.count("s3.GetBucketVersioning") >= buckets+n && tr.count("admin.GetUserInfo") >= users+n
		})
	}
	// The events of the restart must be over.
	awaitPolls(2)
	before, requests := o.AwaitQuiet().Versions(), s.writeRequests(t)
	awaitPolls(5)
	diff := cmp.Diff(before, o.Versions()) + cmp.Diff(requests, s.writeRequests(t))
	if diff != "" || len(tr.writes()) > 0 || !strings.Contains(requests, `resource="users"`) {
		t.Fatalf("a settled order writes %q to MinIO, and this to Kubernetes:\n%s", tr.writes(), diff)
	}

	ctx := t.Context()
	for _, command := range []string{
		"anonymous set download minio/BUCKET", "version suspend minio/BUCKET", "tag set minio/BUCKET by=hand", "quota set minio/BUCKET --size 1GiB",
		"admin policy attach minio consoleAdmin --user " + key.ID,
	} {
		s.mc(t, strings.ReplaceAll(command, "BUCKET", o.Bucket))
	}
	rule := lifecycle.Rule{ID: "by-hand", Status: "Enabled", Expiration: lifecycle.Expiration{Days: 1}}
	check(t, s.server.SetBucketLifecycle(ctx, o.Bucket, &lifecycle.Configuration{Rules: []lifecycle.Rule{rule}}))
	check(t, project.Await(func() error {
		if err := s.server.CheckHardened(o.Bucket); err != nil {
			return err
		}
		state := s.mc(t, "tag list minio/"+o.Bucket) + s.mc(t, "quota info minio/"+o.Bucket) +
			s.mc(t, "ilm rule ls minio/"+o.Bucket) + s.mc(t, "admin user info minio "+key.ID)
		if strings.Contains(state, "hand") || strings.Contains(state, "consoleAdmin") || !strings.Contains(state, "4711") || !strings.Contains(state, "5.0 GiB") {
			return errors.New("a change by hand stays:\n" + state)
		}
		return nil
	}))
	if len(tr.writes()) == 0 {
		t.Error("the trace shows no write at all, so its silence proved nothing")
	}
	o.Await("Available")
	s.answers(t, key, o, "")
}

func (s *site) noKeyLeaks(t *testing.T) {
	text := []byte(s.Kubectl(t, "get objectbuckets,managed,providerconfigs.minio.objectbucket.fn.crossplane.io,configmaps,events --all-namespaces -o json"))
	logs := project.Must(filepath.Glob(filepath.Join(s.Logs, "pods", "crossplane-system_*")))
	for _, file := range append(logs, filepath.Join(s.Logs, "events.log")) {
		text = append(text, project.Must(os.ReadFile(file))...)
	}
	keys := 0
	for key := range s.seen.Range {
		if keys++; bytes.Contains(text, []byte(key.(string))) {
			t.Errorf("the key %s is in an object, an event or a log", key)
		}
	}
	if keys < 3 || !strings.Contains(strings.Join(logs, " "), "provider-objectbucket-minio") {
		t.Errorf("searched for %d keys in %q", keys, logs)
	}
}
