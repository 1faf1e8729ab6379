// Package install installs today's packages as the manual says, and then replaces
// the function's pods in every way. It is one story, so the steps run in order.
package install

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

var check = scenario.Check

func TestMain(m *testing.M) {
	cluster.Isolate()
	m.Run()
}

func TestInstallation(t *testing.T) {
	p := system.Start(t, "system-install")
	step := func(name string, run func(*testing.T, *system.Platform)) {
		if !t.Run(name, func(t *testing.T) { run(t, p) }) {
			t.FailNow()
		}
	}
	step("FollowTheManual", followTheManual)
	step("APodReadsTheConfigMap", aPodReadsTheConfigMap)
	step("Upgrade", upgrade)
	step("RollingRestart", rollingRestart)
	step("LossOfBothPods", lossOfBothPods)
}

func followTheManual(t *testing.T, p *system.Platform) {
	p.Publish(t, system.Today)
	p.Install(t, system.WithPlainManifests)
	p.AwaitFunction(t, system.Today)
}

func aPodReadsTheConfigMap(t *testing.T, p *system.Platform) {
	// The pod comes first, and must wait for its bucket.
	pod, err := p.CreatePod("team-a", "application", "", `envFrom: [{configMapRef: {name: reports-bucket}}]`)
	check(t, err)
	scenario.Await(t, "the pod waits for the ConfigMap", func() bool {
		o, err := p.Get(pod.Ref)
		return err == nil && strings.Contains(project.JSON(o.Raw), `reports-bucket\" not found`)
	})

	check(t, p.NewUser("member", "team-a").Apply(project.Text("example/xr.yaml")))
	o := p.World.OrderNamed(t, "team-a", "reports").Await("Available").IsHardened().Fill()
	check(t, pod.AwaitReady())
	got, err := pod.Run(`echo $BUCKET_NAME $BUCKET_REGION $BUCKET_ARN $BUCKET_URL`)
	check(t, err)
	want := strings.ReplaceAll("NAME eu-central-1 arn:aws:s3:::NAME s3://NAME\n", "NAME", o.Bucket)
	if got != want || !strings.HasPrefix(got, "acme-team-a-reports-") {
		t.Errorf("the pod reads %q, want %q with the prefix of the settings", got, want)
	}
}
