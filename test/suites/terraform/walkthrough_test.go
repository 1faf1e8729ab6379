package terraform

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/standin"
	"example.com/platform/function-objectbucket/test/harness/tofu"
)

// OpenTofu works on moto, and the stand-in provider on its own model of S3. The model
// starts with what moto has.
func TestWalkThrough(t *testing.T) {
	t.Parallel()
	const bucket = "legacy-team-a-media"
	page, aws := project.Page("terraform.md"), tofu.StartAWS(t)
	tf := tofu.New(t, aws.URL)
	tf.Write("storage.tf", page.Blocks("hcl")[0])
	project.Must(tf.Run("apply", "-auto-approve", "-no-color"))
	inMoto := snapshotOf(aws, bucket)

	w := &scenario.World{Plane: controlplane.Start("terraform", standin.New())}
	defer w.Stop()
	w.Install()
	w.Namespace(t, "team-a")
	scenario.Check(t, w.Admin.Apply(strings.Replace(project.Text(project.Deploy, "platform/settings.yaml"), "CHANGE ME", "prod-eu-k7m2q", 1)))
	s3 := w.Provider.S3
	scenario.Check(t, s3.Put(simulator.KindBucket, bucket, kube.YAML(`{region: eu-central-1, tags: {cost-center: "4711", project: apollo}}`)))
	scenario.Check(t, s3.Put(simulator.KindVersioning, bucket, kube.YAML(`versioningConfiguration: {status: Enabled}`)))
	scenario.Check(t, s3.Put(simulator.KindPolicy, bucket, pbstruct.SetText(nil, inMoto.policy, "policy")))
	s3.SetObjects(bucket, 1)
	seeded := s3.Get(bucket)

	scripts := page.Blocks("sh")
	run := func(script string) (string, error) { return shell(tf, script, "KUBECONFIG="+w.Admin.Kubeconfig) }
	// next runs the page's next block, which must have some words.
	next := func(words string) string {
		t.Helper()
		if len(scripts) == 0 || !strings.Contains(scripts[0], words) {
			t.Fatalf("the page's next block lacks %q: %q", words, scripts)
		}
		out, err := run(scripts[0])
		scenario.Check(t, err)
		scripts = scripts[1:]
		return out
	}

	next("> converted.yaml")
	output := project.Must(run("cat converted.yaml"))
	if shown := "\n---\n" + page.Blocks("yaml")[0]; !strings.HasSuffix(output, shown) {
		t.Errorf("the page does not show the end of the output:\n%s", output)
	}
	_, err := run("kubectl apply -f converted.yaml --dry-run=server --server-side")
	scenario.Refused(t, err, "the object has been modified")
	settings, orders := readOutput(output)
	_, err = w.Admin.Kubectl(project.JSON(settings), "apply", "-f", "-")
	scenario.Refused(t, err, "the object has been modified")

	tf.Write("settings.yaml", page.Blocks("yaml")[1])
	next("kubectl apply -f settings.yaml")
	if out, shown := next("kubectl apply -f orders.yaml"), strings.Join(strings.Fields(page.Blocks("text")[0]), " "); !strings.HasSuffix(out, shown) {
		t.Errorf("the page does not show the order's message:\n%s", out)
	}
	o := w.OrderNamed(t, "team-a", bucket).Await("TakeOverRequired")

	next(orders[bucket].removal)
	if diff := cmp.Diff(inMoto, snapshotOf(aws, bucket), cmp.AllowUnexported(snapshot{})); diff != "" || o.InS3().Writes != seeded.Writes {
		t.Errorf("before the take-over, the provider made %d writes, and Terraform changed:\n%s", o.InS3().Writes-seeded.Writes, diff)
	}

	next(`"takeOver":true`)
	isTakenOver := func() {
		t.Helper()
		o.IsHardened().Has("Bucket", "apollo").Has(simulator.KindPolicy, "444455556666").Lacks(simulator.KindPolicy, "Partner").Has(simulator.KindLifecycle, "36500")
		if now := o.InS3(); now.Serial != seeded.Serial || now.Objects != 1 {
			t.Error("the bucket or its objects are gone")
		}
	}
	isTakenOver()

	if out := next("terraform import"); !strings.Contains(out, "No changes.") {
		t.Errorf("after the way back, the plan is not empty:\n%s", out)
	}
	isTakenOver()
	if len(scripts) > 0 {
		t.Errorf("the page has blocks that this test does not run: %q", scripts)
	}
}
