package orders

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const (
	partner = `{roleArn: "arn:aws:iam::444455556666:role/partner", level: Read}`
	missing = `{roleArn: "arn:aws:iam::444455556666:role/` + simulator.MissingRole + `", level: Read}`
)

// Each check comes right after Available, with no wait of its own: Available
// must mean that S3 has it.
func TestOptionsOnChangedAndOff(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "options", "all", "").Await("Available").Has(simulator.KindCORS, "").Has(simulator.KindEvents, "")

	o.Edit(`events: true, versioning: {keepOldVersionsDays: 5}, lifecycle: [{prefix: a/, expireAfterDays: 11}],
  access: [{serviceAccount: app, level: Read}], cors: [{origins: ["https://one"], methods: [GET]}]`).Await("Available").
		Has(simulator.KindEvents, `"eventbridge":true`).Has(simulator.KindCORS, "https://one").Has(simulator.KindPolicy, "s3:GetObject").
		Has(simulator.KindLifecycle, `"days":11`).Has(simulator.KindLifecycle, `"noncurrentDays":5`)

	o.Edit(`versioning: {keepOldVersionsDays: 6}, lifecycle: [{prefix: a/, expireAfterDays: 12}],
  access: [{serviceAccount: app, level: Write}], cors: [{origins: ["https://two"], methods: [GET]}]`).Await("Available").
		Lacks(simulator.KindCORS, "https://one").Has(simulator.KindCORS, "https://two").
		Lacks(simulator.KindPolicy, "s3:GetObject").Has(simulator.KindPolicy, "s3:PutObject").
		Lacks(simulator.KindLifecycle, `"days":11`).Has(simulator.KindLifecycle, `"days":12`).Has(simulator.KindLifecycle, `"noncurrentDays":6`)

	o.Edit(`events: null, versioning: {enabled: false}, lifecycle: null, access: null, cors: null`).Await("Available").
		Has(simulator.KindEvents, `"eventbridge":false`).Has(simulator.KindVersioning, "Suspended").Lacks(simulator.KindLifecycle, `"days"`).
		Lacks(simulator.KindPolicy, "Allow").Has(simulator.KindPolicy, "DenyPlainHTTP").Has(simulator.KindCORS, "")

	o.Edit(`versioning: null, objectLock: {mode: Governance, days: 1}`).Await("Available").
		Has(simulator.KindVersioning, "Enabled").Has(simulator.KindLock, `"days":1`)
	o.Edit(`objectLock: {days: 2}`).Await("Available").Has(simulator.KindLock, `"days":2`)
}

func TestPlatformOptionsOnChangedAndOff(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "baseline", "b", "").Await("Available")
	for _, name := range []string{"one", "two"} {
		w.Configure(t, "baseline", `kmsKeys: {eu-central-1: "arn:aws:kms:eu-central-1:111122223333:key/`+name+`"}, accessLogBuckets: {eu-central-1: logs-`+name+`}`)
		await(t, "S3 has the key and the log bucket "+name, func() bool {
			return strings.Contains(o.Setting(simulator.KindEncryption), "key/"+name) && strings.Contains(o.Setting(simulator.KindLogging), "logs-"+name)
		})
	}
	w.Configure(t, "baseline", `baseline: None`)
	await(t, "logging is off", func() bool { return o.Setting(simulator.KindLogging) == "" })
	o.Await("Available").IsHardened().Lacks(simulator.KindEncryption, "aws:kms").Lacks(simulator.KindLifecycle, "noncurrentDays")
}

func TestReplicationOnChangedAndOff(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "replication", "r", `replication: {region: eu-west-1}`).Await("Available")
	replica := w.OrderNamed(t, "replication", "r")
	replica.Bucket = simulator.BucketInARN(o.Status("replicaArn"))
	o.Has(simulator.KindReplication, replica.Bucket)
	serial := replica.IsHardened().Has("Bucket", "eu-west-1").InS3().Serial

	// The packaged XRD offers no third region, so the change is to the role.
	w.Configure(t, "replication", `replicationRoleArn: "arn:aws:iam::111122223333:role/second"`)
	await(t, "S3 has the new role", func() bool { return strings.Contains(o.Setting(simulator.KindReplication), "role/second") })

	w.Provider.Fail("replication", simulator.KindReplication, "api error AccessDenied")
	o.Edit(`replication: null, retainOnDelete: true`).Await("ProviderError", "delete failed", "AccessDenied")
	w.Provider.Fail("replication", simulator.KindReplication, "")
	o.Await("Available").Has(simulator.KindReplication, "")
	objects := o.Composed()
	o.Delete()
	for _, r := range objects {
		check(t, w.AwaitGone(controlplane.RefTo(r)))
	}
	if replica.IsHardened().InS3().Serial != serial {
		t.Error("the replica was replaced")
	}
}

func TestNeverReadyBetweenStages(t *testing.T) {
	t.Parallel()
	orders := &unstructured.UnstructuredList{}
	orders.SetAPIVersion(controlplane.OrderAPIVersion)
	orders.SetKind(controlplane.OrderKind + "List")
	changes, err := w.Client.Watch(t.Context(), orders, client.InNamespace("stages"))
	check(t, err)
	defer changes.Stop()

	// Replication is the last of four stages. While it fails, all others are confirmed.
	w.Provider.Fail("stages", simulator.KindReplication, "api error SlowDown")
	o := w.Order(t, "stages", "s", `replication: {region: eu-west-1}, objectLock: {mode: Governance, days: 1}, access: [`+partner+`]`).
		Await("ProviderError", "SlowDown")
	w.Provider.Fail("stages", simulator.KindReplication, "")
	o.Await("Available")

	reasons := map[string]bool{}
	for change := range changes.ResultChan() {
		state := controlplane.Read(change.Object.(*unstructured.Unstructured))
		reason := state.Condition("Provisioned").Reason
		if reasons[reason] = true; state.Condition("Ready").Status == "True" {
			if reason != "Available" || !reasons["Creating"] || !reasons["Configuring"] || !reasons["ProviderError"] {
				t.Errorf("the order turned Ready as %s, after %v", reason, reasons)
			}
			break
		}
	}
	o.Has(simulator.KindReplication, "replica").Has(simulator.KindPolicy, "partner").Has(simulator.KindLock, "GOVERNANCE")
}

func TestMissingRoleLeavesTheDenyOn(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "principal", "p", `access: [`+missing+`]`)
	o.Await("ProviderError", "does not exist").Has(simulator.KindPolicy, "DenyPlainHTTP")
	o.Edit(`access: [`+partner+`]`).Await("Available").Has(simulator.KindPolicy, "partner")
}

func TestWithdrawnLeave(t *testing.T) {
	t.Parallel()
	spec := `forceDestroy: true, access: [` + partner + `, {serviceAccount: app, level: Read}]`
	sound, broken := w.Order(t, "withdrawn", "sound", spec), w.Order(t, "withdrawn", "broken", spec)
	sound.Await("Available").Has(simulator.KindPolicy, "partner").Fill()
	broken.Await("Available").Edit(`cors: [{origins: ["*"], methods: [GET]}, {origins: ["*"], methods: [GET]}]`).Await("InvalidOrder", "repeats")

	w.Configure(t, "withdrawn", `trustedAccounts: [], allow: {forceDestroy: false}`)
	for _, o := range []*scenario.Order{sound, broken} {
		await(t, "the grant and forceDestroy are gone", func() bool {
			return !strings.Contains(o.Setting(simulator.KindPolicy), "partner") && strings.Contains(o.Setting("Bucket"), `"forceDestroy":false`)
		})
		o.Await("InvalidOrder", "trustedAccounts", "allow.forceDestroy").IsHardened().Has(simulator.KindPolicy, "role/pods")
	}
	await(t, "onDelete says Delete", func() bool { return sound.Status("onDelete") == "Delete" })
}
