package workflow

import (
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// docker stands in for Docker. make packages shows that the image has the program at this path.
const docker = `#!/bin/sh
case "$1 $2" in
  "create registry.example.com/platform/function-objectbucket:v0.1.0") echo container ;;
  "cp container:/function") cp "$PROGRAM" "$3" ;;
  *) exit 1 ;;
esac
`

// files are texts by path. An empty text removes the file.
type files map[string]string

func (f files) write(dir string) {
	for name, text := range f {
		path := filepath.Join(dir, name)
		project.Check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.RemoveAll(path)))
		if text != "" {
			project.Check(os.WriteFile(path, []byte(text), 0o700)) //nolint:gosec // Some are programs.
		}
	}
}

// A pullRequest stands in for GitHub's runner. It has the branches main and change.
type pullRequest struct {
	gitHub

	t          *testing.T
	repository string
	program    string
	fromFork   bool
}

// A run is what one run of the workflow leaves.
type run struct {
	failed       bool
	log, summary string
}

func open(t *testing.T, base files) *pullRequest {
	t.Helper()
	p := &pullRequest{t: t, repository: t.TempDir(), program: project.Tool("function-objectbucket")}
	p.git("init", "--initial-branch=main")
	p.commit(base)
	p.git("switch", "--create", "change")
	return p
}

func (p *pullRequest) git(args ...string) {
	project.Must(project.Run("", "env",
		append([]string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "git", "-C", p.repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...))
}

func (p *pullRequest) commit(f files) {
	f.write(p.repository)
	p.git("add", "--all")
	p.git("commit", "--allow-empty", "--message=Edit")
}

// push commits, and runs the workflow on a shallow clone of the merge.
func (p *pullRequest) push(f files) run {
	p.t.Helper()
	p.commit(f)
	p.git("switch", "--force-create", "merge", "main")
	p.git("merge", "--no-ff", "--no-edit", "change")
	p.git("switch", "change")

	api, temp, workspace := httptest.NewServer(&p.gitHub), p.t.TempDir(), p.t.TempDir()
	defer api.Close()
	files{"stand-ins/docker": docker}.write(temp)
	read := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(temp, name))
		return string(text)
	}
	workflow := project.Objects(project.Text(project.Deploy, "team-repository/buckets.yaml"))[0]
	values := map[string]string{"github.token": token, "github.event.pull_request.number": "7"}
	var r run
	for _, v := range pbstruct.At(workflow, "jobs", "review", "steps").GetListValue().GetValues() {
		step := v.GetStructValue()
		script, id := pbstruct.Text(step, "run"), pbstruct.Text(step, "id")
		switch {
		case strings.HasPrefix(pbstruct.Text(step, "uses"), "actions/checkout@"):
			depth := strconv.Itoa(max(1, pbstruct.Int(step, "with", "fetch-depth")))
			p.git("clone", "--branch=merge", "--depth="+depth, "file://"+p.repository, workspace)
			continue
		case script == "" || strings.Contains(script, "${{"):
			p.t.Fatalf("a step must be a script with no expression in it: %s", project.JSON(step))
		case !p.holds(pbstruct.Text(step, "if"), values, r.failed):
			continue
		}
		path := slices.Concat(strings.Fields(read("path")), []string{filepath.Join(temp, "stand-ins"), filepath.Dir(project.Tool("gh")), os.Getenv("PATH")})
		out, err := project.Run("", "env", slices.Concat([]string{
			"--ignore-environment", "--chdir", workspace, "PATH=" + strings.Join(path, ":"), "HOME=" + temp, "PROGRAM=" + p.program,
			"RUNNER_TEMP=" + temp, "GITHUB_REPOSITORY=acme/team-a", "GITHUB_PATH=" + temp + "/path",
			"GITHUB_STEP_SUMMARY=" + temp + "/summary", "GITHUB_OUTPUT=" + temp + "/output-" + id,
			// gh speaks plain HTTP only to this host.
			"GH_HOST=github.localhost", "HTTP_PROXY=" + api.URL, "GH_NO_UPDATE_NOTIFIER=1", "DO_NOT_TRACK=1",
		}, environment(workflow, values), environment(step, values), []string{"bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script})...)
		r.log += out
		values["steps."+id+".outcome"] = "success"
		if err != nil {
			p.t.Logf("%s: %v", pbstruct.Text(step, "name"), err)
			r.failed, values["steps."+id+".outcome"] = true, "failure"
		}
		for line := range strings.Lines(read("output-" + id)) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			values["steps."+id+".outputs."+name] = value
		}
	}
	r.summary = read("summary")
	return r
}

func expression(text string) (string, bool) {
	return strings.CutSuffix(strings.TrimPrefix(text, "${{ "), " }}")
}

func environment(owner *structpb.Struct, values map[string]string) []string {
	var all []string
	for name, v := range pbstruct.Object(owner, "env").GetFields() {
		value := v.GetStringValue()
		if key, ok := expression(value); ok {
			value = values[key]
		}
		all = append(all, name+"="+value)
	}
	return all
}

// holds knows only the terms that the workflow uses.
func (p *pullRequest) holds(condition string, values map[string]string, failed bool) bool {
	condition, _ = expression(condition)
	if failed && !strings.Contains(condition, "!cancelled()") {
		return false
	}
	for term := range strings.SplitSeq(condition, " && ") {
		holds, known := map[string]bool{
			"":                                   true,
			"!cancelled()":                       true,
			"steps.prepare.outcome == 'success'": values["steps.prepare.outcome"] == "success",
			"steps.diff.outputs.result != ''":    values["steps.diff.outputs.result"] != "",
			"github.event.pull_request.head.repo.full_name == github.repository": !p.fromFork,
		}[term]
		if !known {
			p.t.Fatalf("the stand-in runner does not know %q", term)
		}
		if !holds {
			return false
		}
	}
	return true
}
