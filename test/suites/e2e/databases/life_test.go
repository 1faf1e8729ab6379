package databases

import (
	"encoding/base64"
	"fmt"
	"maps"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func orderAndGrow(t *testing.T) {
	w.Namespace(t, "life")
	_, err := w.Admin.Kubectl("", "-n", "life", "create", "rolebinding", "team", "--clusterrole=postgresdatabase-orders", "--group=team")
	check(t, err)
	member := w.NewUser("member", "team")
	check(t, project.Await(func() error {
		return member.Apply(`{"apiVersion": "platform.example.com/v1alpha1", "kind": "PostgresDatabase", "metadata": {"namespace": "life", "name": "shop"},
			"spec": {"costCenter": "4711", "crossplane": {"compositionSelector": {"matchLabels": {"backend": "rds"}}}}}`)
	}))
	d := named(t, "life", "shop").available()
	in := d.inAWS()
	equal(t, "the Secret", map[string]string{
		"PGHOST": in.Text("address"), "PGPORT": "5432", "PGDATABASE": in.Text("dbName"),
		"PGUSER": in.Text("username"), "PGPASSWORD": in.Password, "PGSSLMODE": "require",
		"DATABASE_URL": fmt.Sprintf("postgresql://app:%s@%s/app?sslmode=require", in.Password, in.Text("address")+":5432"),
	}, d.secret())
	equal(t, "the instance", "encrypted true, public false, backups true, TLS only 1, clients [sg-0000000a], cost center 4711",
		fmt.Sprintf("encrypted %t, public %t, backups %t, TLS only %s, clients %s, cost center %s", in.Is("storageEncrypted"), in.Is("publiclyAccessible"),
			in.Number("backupRetentionPeriod") > 0, aws.Find(rds.ParameterGroup, in.Text("parameterGroupName")).Parameter("rds.force_ssl"),
			aws.Clients(in), in.Text("tags", "cost-center")))
	equal(t, "the status", []string{"shop-postgres", in.Text("address"), "eu-central-1", "Retain"},
		[]string{d.Status("secretName"), d.Status("host"), d.Status("region"), d.Status("onDelete")})

	shape := func() string {
		in := d.available().inAWS()
		return fmt.Sprint(in.Text("instanceClass"), " ", in.Number("allocatedStorage"), " ", in.Is("multiAz"))
	}
	d.Edit(`size: medium, highAvailability: true`)
	equal(t, "a larger size", "db.m7g.large 100 true", shape())
	// From 400 GiB on, a disk needs another speed.
	d.Edit(`size: small, storageGi: 500, highAvailability: false`)
	equal(t, "a smaller size with more storage", "db.t4g.small 500 false", shape())
	d.isKept()

	staysQuiet(t, d)

	const chosen = "chosen-by-the-team"
	check(t, w.Patch(d.secretRef("-pg-password"), `data: {password: `+base64.StdEncoding.EncodeToString([]byte(chosen))+`}`))
	await(t, "the Secret has the new password", func() bool { return d.secret()["PGPASSWORD"] == chosen })
	equal(t, "the password in AWS", chosen, d.available().inAWS().Password)
}

// staysQuiet makes the provider and Crossplane look again. Only the provider's status may change.
func staysQuiet(t *testing.T, d *database) {
	t.Helper()
	state := func() map[string]string {
		all := d.Versions()
		// Crossplane repeats its own events at each run.
		maps.DeleteFunc(all, func(id, _ string) bool { return strings.HasPrefix(id, "Event/") })
		for _, o := range d.Composed() {
			if rds.IsManaged(o.Raw) {
				delete(o.Metadata.Annotations, "e2e/poll")
				all[o.Kind+"/"+o.Metadata.Name] = fmt.Sprint(o.Metadata)
			}
		}
		all["AWS"] = fmt.Sprint(callsFrom(d.Namespace))
		return all
	}
	d.AwaitQuiet()
	before := state()
	d.pollProvider()
	d.AwaitQuiet()
	equal(t, "a settled order", before, state())
}

func findAgain(t *testing.T) {
	d := order(t, "again", "kept", `storageGi: 50, version: 17`).available()
	calls := callsFrom("again")
	d.Delete()
	check(t, w.AwaitGone(d.secretRef("-postgres")))

	order(t, "again", "kept", `version: 18`).Await("InvalidOrder", "spec.version", "17").Delete()
	order(t, "again", "kept", ``)
	d.available().isKept()
	equal(t, "the writes to AWS", calls, callsFrom("again"))

	// A lost object of the network finds its resource again.
	group := d.Composed()["security-group"]
	check(t, w.Delete(controlplane.RefTo(group)))
	await(t, "the SecurityGroup is back", func() bool {
		again, err := w.Get(controlplane.RefTo(group))
		return err == nil && again.Condition("Ready").Status == "True" && pbstruct.Text(again.Raw, "metadata", "uid") != pbstruct.Text(group.Raw, "metadata", "uid")
	})
	d.available().isKept()

	// The documented way to delete a retained database. A next one of that name has a final snapshot too.
	for range 2 {
		d.Edit(`retainOnDelete: false`)
		await(t, "onDelete says Delete", func() bool { return d.available().Status("onDelete") == "Delete" })
		d.Delete()
		d.awaitDeleted(rds.Kinds...)
		d = order(t, "again", "kept", ``).available()
	}
}
