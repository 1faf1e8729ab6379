package databases

import (
	"fmt"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/rds"
)

// specs returns all that the order's managed resources ask of AWS, and the writes that AWS has got.
func (d *database) specs() map[string]string {
	all := map[string]string{"AWS": fmt.Sprint(callsFrom(d.Namespace)), "Secret": fmt.Sprint(d.secret())}
	for key, o := range d.Composed() {
		all[key] = fmt.Sprint(o.Spec.ForProvider.AsMap())
	}
	return all
}

func writeBadInput(t *testing.T) {
	d := order(t, "bad", "db", `storageGi: 100, version: 17, retainOnDelete: false`).available()
	d.AwaitQuiet()
	before := d.specs()
	for edit, words := range map[string]string{
		`storageGi: 50`:     "spec.storageGi: Invalid value",
		`version: 16`:       "spec.version: Invalid value",
		`version: 18`:       "spec.version: Invalid value",
		`region: eu-west-1`: "spec.region: Invalid value",
		`size: huge`:        "spec.size: Unsupported value",
	} {
		refused(t, w.Patch(d.Ref, `spec: {`+edit+`}`), words)
	}
	// Only the function can refuse these. The sound edit beside each must wait too.
	d.Edit(`size: large, highAvailability: true`).Await("InvalidOrder", "spec.size", "small or medium", "on hold")
	d.Edit(`size: small, storageGi: 105`).Await("InvalidOrder", "spec.storageGi", "110", "on hold").AwaitQuiet()
	equal(t, "the resources on hold", before, d.specs())

	// Protection gets through the hold.
	d.Edit(`deletionProtection: true`)
	await(t, "the protection arrives", func() bool { return d.Status("onDelete") == "Retain" && d.inAWS().Is("deletionProtection") })
	await(t, "the Usage refuses", func() bool { return isRefusal(w.Delete(d.Ref, dryRun)) })
	equal(t, "the standby on hold", false, d.inAWS().Is("multiAz"))
	d.Edit(`storageGi: 100`)
	equal(t, "the standby afterwards", true, d.available().inAWS().Is("multiAz"))

	order(t, "bad-new", "small", `storageGi: 10`).Await("InvalidOrder", "spec.storageGi", "20")
	order(t, "bad-new", "old", `version: 14`).Await("InvalidOrder", "spec.version", "16, 17 or 18")
	equal(t, "the writes for orders that were never sound", nil, callsFrom("bad-new"))
}

func showErrors(t *testing.T) {
	aws.Fail(rds.Instance, "errors", "InsufficientDBInstanceCapacity: no capacity in this zone")
	d := order(t, "errors", "db", ``)
	d.awaitPolled("ProviderError", "Instance db-pg")
	if d.AwaitState("ProviderError", "Instance db-pg", "no capacity in this zone").Condition("Ready").Status == "True" {
		t.Error("an order with no instance is Ready")
	}
	if _, err := w.Get(d.secretRef("-postgres")); err == nil {
		t.Error("an order with no instance has its Secret")
	}
	aws.Fail(rds.Instance, "errors", "")
	d.awaitPolled("Available", "")
	d.available()

	aws.Fail(rds.Instance, "errors", "AccessDenied: not authorized to perform rds:ModifyDBInstance")
	d.Edit(`size: medium`)
	d.awaitPolled("ProviderError", "rds:ModifyDBInstance")
	d.Await("ProviderError", "rds:ModifyDBInstance", "platform team")
	equal(t, "the password meanwhile", d.first.Password, d.secret()["PGPASSWORD"])
	aws.Fail(rds.Instance, "errors", "")
	d.awaitPolled("Available", "")
	equal(t, "the class", "db.m7g.large", d.available().inAWS().Text("instanceClass"))

	aws.Lose(d.first.ID)
	check(t, w.Poll(d.object(rds.Instance)))
	d.Await("ProviderError", "no longer has the instance")
	equal(t, "the instances after AWS has lost one", 0, len(d.resourcesOf(rds.Instance)))
}

// changeTheSettings has the region eu-west-1 to itself.
func changeTheSettings(t *testing.T) {
	d := order(t, "west", "db", `region: eu-west-1`).available()
	awaitClients := func(want ...string) {
		await(t, fmt.Sprint("the clients are ", want), func() bool { return fmt.Sprint(aws.Clients(d.inAWS())) == fmt.Sprint(want) })
	}
	awaitClients(clientA, clientB)
	check(t, configure("eu-west-1: "+network(clientB)))
	awaitClients(clientB)
	d.available().AwaitQuiet()

	// A missing or faulty network withdraws nothing.
	before := d.specs()
	check(t, configure(""))
	d.Await("InvalidOrder", "eu-west-1", "networks", "on hold")
	order(t, "west", "second", `region: eu-west-1`).Await("InvalidOrder", "spec.region", "eu-central-1").Delete()
	check(t, configure("eu-west-1: "+network("not-a-group")))
	d.Await("InvalidSettings", "clientSecurityGroupIds", "on hold").AwaitQuiet()
	equal(t, "the resources on hold", before, d.specs())

	// A removed client goes even from an order on hold, and a new one waits.
	d.Edit(`size: large`)
	check(t, configure("eu-west-1: "+network(clientA)))
	d.Await("InvalidOrder", "spec.size")
	awaitClients()
	d.Edit(`size: small`)
	d.available().isKept()
}
