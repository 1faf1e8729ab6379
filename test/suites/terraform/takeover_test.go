package terraform

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/tofu"
)

var estate = []string{"exact", "inline", "mixed", "nested-private", "nested-shared"}

// The orders take the very buckets over that Terraform made. All that S3 then reports
// differently must be in the list.
func TestTakeOver(t *testing.T) {
	t.Parallel()
	aws := tofu.StartAWS(t)
	old := tofu.New(t, aws.URL)
	project.Check(os.CopyFS(old.Dir, os.DirFS("testdata/estate")))
	project.Must(old.Run("get"))
	project.Must(old.Run("apply", "-auto-approve", "-no-color", "-concise", "-parallelism=50"))
	stale := convert(t, old)
	project.Must(old.Run("apply", "-refresh-only", "-auto-approve", "-no-color", "-parallelism=50"))
	output := convert(t, old)
	t.Log(output)
	if diff := cmp.Diff(project.Objects(stale), project.Objects(output), cmp.Comparer(kube.Equal)); diff != "" {
		t.Errorf("a refresh changes the orders: -before, +after:\n%s", diff)
	}

	settings, orders := readOutput(output)
	if got := slices.Sorted(maps.Keys(orders)); !slices.Equal(got, estate) {
		t.Fatalf("got orders for %v, want %v", got, estate)
	}
	old.Write("orders.yaml", output)
	file := filepath.Join(old.Dir, "orders.yaml")
	project.Must(project.Run("", project.Tool("function-objectbucket"), "preview", file, "--settings", file))

	before, all := map[string]snapshot{}, tofu.Orders{}
	for name, o := range orders {
		before[name] = snapshotOf(aws, name)
		c := subject.NewCluster()
		project.Check(c.S3.Put(simulator.KindBucket, name, kube.YAML(`region: eu-central-1`)))
		c.EditSettings(pbstruct.Object(settings, "data"))
		c.EditSpec(kube.Merge(pbstruct.Object(o.order, "spec"), kube.YAML(`takeOver: true`)))
		if condition := c.Settle().GetConditions()[0]; condition.GetReason() != "Available" {
			t.Fatalf("%s: %v", name, condition)
		}
		all[name] = c
	}
	project.Check(tofu.New(t, aws.URL).Apply(all, true))

	evaluator := project.Must(iam.Start())
	defer evaluator.Close()
	for name, o := range orders {
		after := snapshotOf(aws, name)
		inConfiguration, inAccess := configurationDifferences(before[name].facts, after.facts), accessDifferences(evaluator, name, before[name].policy, after.policy)
		t.Logf("%s differs in %d facts of its configuration, and in %d requests.", name, len(inConfiguration), len(inAccess))
		differences := slices.Concat(inConfiguration, inAccess)
		for _, what := range o.untold(differences) {
			t.Errorf("the list of %s does not tell of %s", name, what)
		}
		if name == "inline" {
			checkShorterListsFail(t, o, differences)
		}
	}
	t.Logf("The evaluator judged %d requests.", evaluator.Judged)

	// Else a list of everything would pass.
	for heading, entries := range orders["exact"].list {
		if heading != "Notes" && !strings.HasPrefix(heading, "The platform's hardening") {
			t.Errorf("an order can say all of the bucket exact, but its list has %s: %v", heading, entries)
		}
	}

	t.Run("Removal", func(t *testing.T) {
		for _, o := range orders {
			project.Must(shell(old, o.removal))
		}
		if left := project.Must(old.Run("state", "list")); left != "data.aws_s3_bucket.logs\n" {
			t.Errorf("the state still has:\n%s", left)
		}
	})
}

// A difference is one thing that the take-over has changed.
type difference struct {
	what string
	// toldBy has the entries that would tell of it, each as the start of a heading and some words.
	toldBy [][]string
}

func (c converted) untold(differences []difference) []string {
	var all []string
	for _, d := range differences {
		if !slices.ContainsFunc(d.toldBy, func(entry []string) bool { return c.says(entry[0], entry[1:]...) }) {
			all = append(all, d.what)
		}
	}
	slices.Sort(all)
	return all
}

func checkShorterListsFail(t *testing.T, o converted, differences []difference) {
	t.Helper()
	for _, heading := range []string{"Deletes data", "Ends access", "Widens access", "Changes", "The platform's hardening adds"} {
		shorter := converted{list: maps.Clone(o.list)}
		if delete(shorter.list, heading); len(shorter.untold(differences)) == 0 {
			t.Errorf("a list without %q passes", heading)
		}
	}
}

func convert(t *testing.T, tf tofu.Workspace) string {
	t.Helper()
	state := project.Must(tf.Run("show", "-json"))
	output, err := project.Run(state, project.Tool("function-objectbucket"), "convert", "--namespace", "team-a")
	if exitCode(err) != 2 {
		t.Fatalf("got %v, want the exit code 2", err)
	}
	return output
}

// shell runs a script in a workspace. In it, terraform is OpenTofu.
func shell(tf tofu.Workspace, script string, env ...string) (string, error) {
	path := "PATH=" + filepath.Dir(project.Tool("function-objectbucket")) + ":" + filepath.Dir(project.Tool("kubectl")) + ":/usr/bin:/bin"
	script = `cd "$HOME"; terraform() { "$TOFU" "$@"; }` + "\n" + script
	return project.Run("", "env", slices.Concat([]string{"-i", path, "TOFU=" + project.Tool("tofu")}, tf.Env(), env, []string{"sh", "-ec", script})...)
}
