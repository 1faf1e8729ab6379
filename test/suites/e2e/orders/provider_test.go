package orders

import (
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// These scenarios meet the provider's own faults. Its poll is ten minutes, and
// no wait here lasts that long.

func refusals(o *scenario.Order) []simulator.Attempt {
	return slices.DeleteFunc(slices.Clone(o.InS3().Attempts), func(a simulator.Attempt) bool { return a.Err == nil })
}

// awaitRepeatedFailure returns when the provider has just begun a write that it will not follow up.
func awaitRepeatedFailure(t *testing.T, o *scenario.Order) {
	t.Helper()
	before := len(refusals(o))
	await(t, "the policy has failed again", func() bool { return len(refusals(o)) >= before+2 })
}

func TestRevocationDuringAFailingWrite(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "revocation", "r", `access: [`+partner+`]`).Await("Available")
	awaitRepeatedFailure(t, o.Edit(`access: [`+partner+`, `+missing+`]`))
	o.Edit(`access: [` + missing + `]`)
	await(t, "the grant is gone", func() bool { return !strings.Contains(o.Setting(simulator.KindPolicy), "partner") })

	awaitRepeatedFailure(t, o)
	o.Edit(`access: null`).Await("Available")
}

func TestTagsComeAndGo(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "tags", "t", `tags: {stale: tag}`).Await("Available").Has(simulator.KindBucket, "stale")
	o.Edit(`tags: null`).Await("Available")
	await(t, "S3 has dropped the tag", func() bool { return !strings.Contains(o.Setting(simulator.KindBucket), "stale") })
	if o.Await("Available").Composed()["bucket"].Reported("tags", "stale") == "" {
		t.Error("the stand-in has dropped the tag from the status, which the real provider never does")
	}
}

func TestMissingProviderConfigAndSecret(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"ClusterProviderConfig", "ProviderConfig"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			name := "no-" + strings.ToLower(kind)
			w.Configure(t, name, `rebindProviderConfig: true, providerConfigRef: {kind: `+kind+`, name: `+name+`}`)
			o := w.Order(t, name, "o", "").Await("ProviderError", "the "+kind, name+" does not exist")
			if conditions := o.Composed()["bucket"].Status.Conditions; len(conditions) > 0 {
				t.Errorf("the stand-in is not silent: %v", conditions)
			}

			config := controlplane.Ref{APIVersion: simulator.ConfigAPIVersion, Kind: kind, Namespace: name, Name: name}
			check(t, w.Create(config, `spec: {credentials: {source: Secret, secretRef: {namespace: `+name+`, name: keys, key: file}}}`))
			o.Await("ProviderError", `Secret "keys" not found`, "must create that Secret")
			check(t, w.Create(controlplane.Ref{APIVersion: "v1", Kind: "Secret", Namespace: name, Name: "keys"}, ""))
			o.Await("Available")
		})
	}
}

func TestBucketThatMayNotBeRead(t *testing.T) {
	t.Parallel()
	legacyBucket(t, "legacy-denied")
	w.Provider.S3.SetForbidden("legacy-denied", true)
	imported, ready := w.Order(t, "denied", "imported", `existingBucket: legacy-denied`), w.Order(t, "denied", "ready", "").Await("Available")
	w.Provider.S3.SetForbidden(ready.Bucket, true)
	check(t, w.Poll(controlplane.RefTo(ready.Composed()["bucket"])))
	for _, o := range []*scenario.Order{imported, ready} {
		if message := o.AwaitState("ProviderError", "s3:ListBucket").Condition("Provisioned").Message; strings.Contains(strings.ToLower(message), "delete") {
			t.Errorf("%s advises deleting: %s", o.Name, message)
		}
	}
	w.Provider.S3.SetForbidden("legacy-denied", false)
	w.Provider.S3.SetForbidden(ready.Bucket, false)
	imported.Await("TakeOverRequired")
	ready.Await("Available")
}

func TestReplicationEndsBeforeVersioning(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "suspend", "s", `replication: {region: eu-west-1}`).Await("Available")
	w.Provider.Fail("suspend", simulator.KindReplication, "api error SlowDown")
	o.Edit(`replication: null, versioning: {enabled: false}`).Await("ProviderError", "SlowDown")
	w.Provider.Fail("suspend", simulator.KindReplication, "")
	o.Await("Available").Has(simulator.KindVersioning, "Suspended").Has(simulator.KindReplication, "")
	for _, attempt := range refusals(o) {
		t.Errorf("S3 refused a %s: %v", attempt.Kind, attempt.Err)
	}
}

func TestTheProvidersRaceForAUsageIsNoError(t *testing.T) {
	t.Parallel()
	w.Provider.LagUsages("racing")
	o := w.Order(t, "racing", "r", "")
	await(t, "the order is Available", func() bool {
		order := o.Get()
		if c := order.Condition("Provisioned"); c.Reason == "ProviderError" {
			t.Fatal("the order says: ", c.Message)
		}
		return scenario.IsAvailable(order)
	})
}

func TestAnInterruptedLifecycleRecovers(t *testing.T) {
	t.Parallel()
	// This tells the bucket's name.
	first := w.Order(t, "interrupted", "i", "").Await("Available")
	first.Delete()
	await(t, "the first order's objects are gone", func() bool {
		return project.Must(w.Admin.Kubectl("", "-n", "interrupted", "get", "managed", "-o", "name")) == ""
	})
	w.Provider.S3.InterruptLifecycle(first.Bucket)
	w.Order(t, "interrupted", "i", "").Await("Available").IsHardened()
}
