package orders

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// awaitKubectl waits for some words, since an order's state can step back: see AwaitState.
func awaitKubectl(t *testing.T, command string, words ...string) (output string) {
	t.Helper()
	check(t, project.Await(func() (err error) {
		output, err = w.Admin.Kubectl("", strings.Fields(command)...)
		for _, word := range words {
			if err == nil && !strings.Contains(strings.Join(strings.Fields(output), " "), word) {
				err = fmt.Errorf("kubectl %s lacks %q:\n%s", command, word, output)
			}
		}
		return err
	}))
	return output
}

func TestOrder(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "basic", "reports", "").Await("Available").IsHardened()
	if got := o.Status("arn"); !strings.HasPrefix(got, "arn:aws:s3:::basic-reports-") {
		t.Errorf("status.arn is %q", got)
	}
	want := map[string]string{"BUCKET_NAME": o.Bucket, "BUCKET_REGION": "eu-central-1", "BUCKET_ARN": o.Status("arn"), "BUCKET_URL": "s3://" + o.Bucket}
	if diff := cmp.Diff(want, o.Composed()["config-map"].Data); diff != "" {
		t.Errorf("the ConfigMap: -want, +got:\n%s", diff)
	}
	awaitKubectl(t, "-n basic get objectbuckets", "reports "+o.Bucket+" eu-central-1 Delete Available True True")

	trace, err := project.Run("", "env", "KUBECONFIG="+w.Admin.Kubeconfig,
		project.Tool("crossplane"), "resource", "trace", "objectbucket", "reports", "-n", "basic")
	check(t, err)
	for _, r := range o.Composed() {
		if !strings.Contains(trace, r.Kind+"/"+r.Metadata.Name) {
			t.Errorf("crossplane resource trace lacks the %s:\n%s", r.Kind, trace)
		}
	}
}

func TestOnlyOurKindsAreActive(t *testing.T) {
	t.Parallel()
	definitions, err := w.List("apiextensions.crossplane.io/v1alpha1", "ManagedResourceDefinition", "")
	check(t, err)
	var active []string
	for _, d := range definitions {
		if pbstruct.Text(d.Raw, "spec", "state") == "Active" {
			active = append(active, pbstruct.Text(d.Raw, "spec", "names", "kind"))
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(simulator.Kinds)), slices.Sorted(slices.Values(active))); diff != "" || len(active) == len(definitions) {
		t.Errorf("of %d kinds, the active ones: -want, +got:\n%s", len(definitions), diff)
	}
}

func TestAPIServerRefusesEdits(t *testing.T) {
	t.Parallel()
	w.Configure(t, "edits", `importable: [edits-*]`)
	o := w.Order(t, "edits", "locked", `objectLock: {mode: Governance, days: 1}`).Await("Available")
	refused(t, w.Patch(o.Ref, `spec: {region: eu-west-1}`), "a bucket cannot move")
	refused(t, w.Patch(o.Ref, `spec: {objectLock: null}`), "cannot be removed")
	refused(t, w.Patch(o.Ref, `spec: {existingBucket: edits-other}`), "only as the name in status.bucketName")
	o.Edit("existingBucket: " + o.Bucket).Await("Available")
	refused(t, w.Patch(o.Ref, `spec: {existingBucket: edits-other}`), "cannot be changed or removed")
	refused(t, w.Patch(o.Ref, `spec: {existingBucket: null}`), "cannot be changed or removed")
}

func TestProviderErrorShowsAndClears(t *testing.T) {
	t.Parallel()
	w.Provider.Fail("errors", "Bucket", "api error AccessDenied: not for you")
	o := w.Order(t, "errors", "denied", "")
	if o.AwaitState("ProviderError", "AccessDenied").Condition("Ready").Status != "False" {
		t.Error("an order without a bucket is ready")
	}
	description := awaitKubectl(t, "-n errors describe objectbucket denied", "AccessDenied: not for you", "lacks this permission")
	if strings.Contains(description, "RequestID") {
		t.Errorf("want no request ID in:\n%s", description)
	}
	w.Provider.Fail("errors", "Bucket", "")
	o.Await("Available").IsHardened()
}

func TestTenants(t *testing.T) {
	t.Parallel()
	boundTo := func(o *scenario.Order, want string) {
		t.Helper()
		for key, r := range o.Await("Available").Composed() {
			if got := r.Spec.ProviderConfigRef.Name; key != "config-map" && got != want {
				t.Errorf("%s of %s uses %s, want %s", key, o.Bucket, got, want)
			}
		}
	}
	old := w.Order(t, "tenant-a", "old", "").Await("Available")
	for _, namespace := range []string{"tenant-a", "tenant-b"} {
		w.Namespace(t, namespace)
		check(t, w.Admin.Apply(strings.NewReplacer("team-a", namespace, "name: default", "name: "+namespace).Replace(project.Kustomize("team-account"))))
		w.Configure(t, namespace, `tags: {tenant: `+namespace+`}, providerConfigRef: {kind: ProviderConfig, name: `+namespace+`}`)
	}
	await(t, "the changed settings reach the order", func() bool { return strings.Contains(old.Setting("Bucket"), `"tenant":"tenant-a"`) })
	a, b := w.Order(t, "tenant-a", "new", ""), w.Order(t, "tenant-b", "new", "")
	boundTo(old, "aws-platform")
	boundTo(a, "tenant-a")
	boundTo(b, "tenant-b")

	w.Configure(t, "tenant-a", `rebindProviderConfig: true, providerConfigRef: {kind: ProviderConfig, name: tenant-a}`)
	await(t, "the old bucket is rebound", func() bool { return strings.Contains(old.Setting("Bucket"), `"crossplane-providerconfig":"tenant-a"`) })
}

func TestSettledOrderIsQuiet(t *testing.T) {
	o := w.Order(t, "quiet", "all", `deletionProtection: true, events: true, replication: {region: eu-west-1}, objectLock: {mode: Governance, days: 1},
  access: [{serviceAccount: app, level: Read}], cors: [{origins: ["*"], methods: [GET]}], lifecycle: [{expireAfterDays: 9}]`).Await("Available")
	before := o.AwaitQuiet().Versions()
	writes := o.InS3().Writes

	// The minute is the claim, and the other tests run during it. Each change
	// to the settings makes Crossplane run the function for this order.
	minute := time.After(time.Minute)
	check(t, w.Poll(controlplane.Settings))
	t.Parallel()
	<-minute
	if diff := cmp.Diff(before, o.Versions()); diff != "" || o.InS3().Writes != writes {
		t.Errorf("%d writes to S3, and to objects: -before, +after:\n%s", o.InS3().Writes-writes, diff)
	}
	if c := o.Get().Condition("Responsive"); c.Reason != "WatchCircuitClosed" {
		t.Errorf("the circuit breaker: %+v", c)
	}
}

func TestEachControlIsExplained(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "controls", "c", "").Await("Available")
	controls := pbstruct.Object(project.Must(w.Get(o.Ref)).Raw, "status", "securityControls")
	for _, id := range append(pbstruct.Texts(controls, "met"), pbstruct.Texts(controls, "unmet")...) {
		if pbstruct.Text(controls, "meanings", id) == "" {
			t.Errorf("the status does not say what %s means", id)
		}
	}
	awaitKubectl(t, "-n controls describe objectbucket c", "Another region has a copy")
}
