package release

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// The name that envtest gives the one context of a kubeconfig.
const contextName = "envtest"

var (
	bucketName    = regexp.MustCompile(`has the bucket (\S+)`)
	namespaceName = regexp.MustCompile(`objectbucket-acceptance-\w+`)
)

func acceptance(w *scenario.World, variables ...string) (string, error) {
	return project.Run("", "make", append([]string{"acceptance", "KUBECONFIG=" + w.Admin.Kubeconfig, "CONTEXT=" + contextName}, variables...)...)
}

// nothingIsLeft requires that the namespace and the two buckets of a run are gone.
func nothingIsLeft(t *testing.T, w *scenario.World, output string) {
	t.Helper()
	noNamespaceIsLeft(t, w)
	buckets := bucketName.FindAllStringSubmatch(output, -1)
	if len(buckets) != 2 {
		t.Errorf("want two buckets named in:\n%s", output)
	}
	for _, match := range buckets {
		if w.Provider.S3.Get(match[1]) != nil {
			t.Errorf("the bucket %s is still in S3", match[1])
		}
	}
}

func noNamespaceIsLeft(t *testing.T, w *scenario.World) {
	t.Helper()
	namespaces, err := w.Admin.Kubectl("", "get", "namespaces")
	if err != nil || strings.Contains(namespaces, "acceptance") {
		t.Errorf("want no namespace of the suite, got %v:\n%s", err, namespaces)
	}
}

func checkRefusals(t *testing.T, w *scenario.World) {
	t.Helper()
	_, err := project.Run("", "env", "KUBECONFIG="+w.Admin.Kubeconfig, "make", "acceptance", "CONTEXT="+contextName)
	scenario.Refused(t, err, "Name the cluster")
	for variable, words := range map[string]string{
		"CONTEXT=":                         "uses no default",
		"CONTEXT=other":                    `no context "other"`,
		"KUBECONFIG=absent":                "cannot read the kubeconfig",
		"GROUP=other.example.com":          "give your GROUP",
		"ACCEPTANCEFLAGS=--cost-center=12": "spec.costCenter",
	} {
		_, err = acceptance(w, variable)
		scenario.Refused(t, err, words)
	}
	check(t, w.Delete(controlplane.Ref{APIVersion: "admissionregistration.k8s.io/v1", Kind: "ValidatingAdmissionPolicyBinding", Name: "objectbucket-usages"}))
	_, err = acceptance(w)
	scenario.Refused(t, err, "objectbucket-usages is missing")
	noNamespaceIsLeft(t, w)
}

// failsWhenDisturbed acts as the suite begins a step, and requires a failure that leaves nothing.
func failsWhenDisturbed(t *testing.T, w *scenario.World, step, words string, disturb func(suite *os.Process, namespace string) error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), project.Tool("acceptance"), "--kubeconfig", w.Admin.Kubeconfig, "--context", contextName, "--quiet=1s")
	var output strings.Builder
	lines := bufio.NewScanner(io.TeeReader(project.Must(cmd.StdoutPipe()), &output))
	check(t, cmd.Start())
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), step) {
			check(t, disturb(cmd.Process, namespaceName.FindString(output.String())))
		}
	}
	if cmd.Wait() == nil || !strings.Contains(output.String(), words) {
		t.Errorf("want a failure with %q, got:\n%s", words, &output)
	}
	nothingIsLeft(t, w, output.String())
}

func checkInterrupt(t *testing.T, w *scenario.World) {
	failsWhenDisturbed(t, w, "Nothing is rewritten", "interrupted", func(suite *os.Process, _ string) error { return suite.Signal(os.Interrupt) })
}

// The stand-in records no events, so the test writes the one of crossplane-runtime's reconciler.
func checkEndlessUpdates(t *testing.T, w *scenario.World) {
	for _, step := range []string{"Nothing is rewritten", "A new tag", "Removing them"} {
		failsWhenDisturbed(t, w, step, "in AWS 25 times", func(_ *os.Process, namespace string) error {
			return w.Create(controlplane.Ref{APIVersion: "v1", Kind: "Event", Namespace: namespace, Name: "updates"},
				`{reason: UpdatedExternalResource, count: 25, involvedObject: {kind: BucketPolicy, name: x, namespace: `+namespace+`}}`)
		})
	}
}
