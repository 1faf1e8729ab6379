package orders

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const teamsTemplate = `apiVersion: platform.example.com/v1alpha1
kind: ObjectBucket
metadata: {name: reports}
spec: {{ toJson .Values }}
`

// helmUpgrade installs or upgrades a team's chart with one order, and waits for it.
func helmUpgrade(t *testing.T, namespace, spec string, timeout time.Duration) error {
	t.Helper()
	chart := t.TempDir()
	check(t, os.Mkdir(filepath.Join(chart, "templates"), 0o700))
	for name, text := range map[string]string{
		"Chart.yaml":           "{apiVersion: v2, name: team, version: 1.0.0}",
		"values.yaml":          project.JSON(kube.YAML(`{costCenter: "4711", ` + spec + `}`)),
		"templates/order.yaml": teamsTemplate,
	} {
		check(t, os.WriteFile(filepath.Join(chart, name), []byte(text), 0o600))
	}
	_, err := w.Admin.Shell(fmt.Sprintf("HOME=%s helm upgrade --install team %s --namespace %s --wait --timeout %s", t.TempDir(), chart, namespace, timeout))
	return err
}

func TestHelmWaitsForAnOrder(t *testing.T) {
	t.Parallel()
	o := w.OrderNamed(t, w.Namespace(t, "helm").Name, "reports")
	deploy := func(tag string) {
		t.Helper()
		check(t, helmUpgrade(t, o.Namespace, `tags: {step: `+tag+`}`, project.Patience))
		// Nothing waits here, so this is how Helm left the order.
		order := o.Get()
		if !scenario.IsAvailable(order) {
			t.Errorf("Helm succeeds for %s, but the order is not provisioned: %+v", tag, order.Status.Conditions)
		} else if bucket := w.Provider.S3.Get(o.Status("bucketName")); !strings.Contains(project.JSON(bucket.Settings[simulator.KindBucket]), tag) {
			t.Errorf("Helm succeeds before S3 has the tag %s", tag)
		}
		o.Await("Available")
	}
	// Helm takes an object that has no status yet for ready, and an XRD cannot give the status a default.
	check(t, helmUpgrade(t, o.Namespace, `tags: {step: installed}`, project.Patience))
	o.Await("Available")
	deploy("edited")

	// Only the function knows that this account is not trusted.
	const timeout = time.Minute
	began := time.Now()
	err := helmUpgrade(t, o.Namespace, `tags: {step: edited}, access: [{account: "999900001111", level: Read}]`, timeout)
	took := time.Since(began)
	o.Await("InvalidOrder", "spec.access[0].account")
	refused(t, err, "status: Failed")
	refused(t, err, "spec.access[0].account")
	if took > timeout/2 {
		t.Errorf("Helm fails only after %s", took)
	}

	deploy("corrected")
}
