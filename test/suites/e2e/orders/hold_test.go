package orders

import (
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestProtectionGetsThroughAHold(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "held", "h", `forceDestroy: true, replication: {region: eu-west-1}`).Await("Available").Fill().AwaitQuiet()
	replica := simulator.BucketInARN(o.Status("replicaArn"))
	w.Configure(t, "held", `kmsKeys: {eu-central-1: "arn:aws:kms:eu-central-1:111122223333:key/a"}`)
	o.Await("InvalidOrder", "kmsKeys", "on hold").AwaitReady()

	o.Edit(`forceDestroy: null, deletionProtection: true`)
	await(t, "neither bucket purges, and the order says so", func() bool {
		purges := func(name string) bool {
			return strings.Contains(project.JSON(w.Provider.S3.Get(name).Settings[simulator.KindBucket]), "true")
		}
		return !purges(o.Bucket) && !purges(replica) && o.Status("onDelete") == "Retain"
	})
	await(t, "the Usage is in force", func() bool { return w.Delete(o.Ref, client.DryRunAll) != nil })
	refused(t, w.Delete(o.Ref), "set spec.deletionProtection to false")
	o.Await("InvalidOrder", "kmsKeys").Lacks(simulator.KindEncryption, "aws:kms")

	w.Configure(t, "held", "")
	o.Await("Available")
}

func TestAFaultyTenantStopsOnlyItself(t *testing.T) {
	t.Parallel()
	spec := `access: [` + partner + `]`
	faulty, other := w.Order(t, "faulty", "f", spec).Await("Available").Fill(), w.Order(t, "sound", "s", spec).Await("Available")
	w.Configure(t, "faulty", `trustedAccounts: [444455556666]`)
	faulty.Await("InvalidSettings", "trustedAccounts[0]", "quote it").Has(simulator.KindPolicy, "partner")
	other.Edit(`access: null, events: true`).Await("Available").Lacks(simulator.KindPolicy, "partner")
	if len(w.Order(t, "faulty", "new", "").Await("InvalidSettings").Composed()) > 0 {
		t.Error("a new order got a bucket under faulty settings")
	}

	// Its own orders can still end a grant and keep their data.
	faulty.Edit(`access: null, retainOnDelete: true`)
	await(t, "the grant has ended", func() bool { return !strings.Contains(faulty.Setting(simulator.KindPolicy), "partner") })
	object := controlplane.RefTo(faulty.Composed()["bucket"])
	check(t, project.Await(func() error { return w.Delete(faulty.Ref) }))
	check(t, w.AwaitGone(object))
	faulty.IsHardened()
}
