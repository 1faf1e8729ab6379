package conformance

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/tofu"
)

// The order of the namespace kept changes while that of gone is deleted, because each takes over a minute.
const (
	keptRegion, goneRegion = "eu-central-1", "eu-west-1"
	kept, gone             = "PostgresDatabase/kept/orders", "PostgresDatabase/gone/orders"
	databaseSettings       = "EnvironmentConfig//postgresdatabase-aws"
)

// databases is a cluster in which Terraform does the provider's work.
type databases struct {
	*kube.Cluster

	aws *tofu.RDS
	tf  tofu.Workspace
	// sent has every state of every managed resource.
	sent []string
}

// offer makes a network in a region, and lists the first of its two client groups in the settings.
func (d *databases) offer(region string) (clients []string) {
	ec2 := func(parameters, element string) string {
		return d.aws.Ask("ec2", region, "Action="+parameters, element)[0]
	}
	vpc := ec2("CreateVpc&CidrBlock=10.0.0.0/16", "vpcId")
	var subnets []string
	for i, zone := range []string{"a", "b"} {
		subnets = append(subnets, ec2(fmt.Sprintf("CreateSubnet&VpcId=%s&CidrBlock=10.0.%d.0/24&AvailabilityZone=%s%s", vpc, i, region, zone), "subnetId"))
		clients = append(clients, ec2("CreateSecurityGroup&GroupDescription=clients&VpcId="+vpc+"&GroupName="+zone, "groupId"))
	}
	d.Patch(databaseSettings,
		fmt.Sprintf(`data: {networks: {%s: {vpcId: %s, subnetIds: [%s], clientSecurityGroupIds: [%s]}}}`, region, vpc, strings.Join(subnets, ", "), clients[0]))
	return clients
}

func (d *databases) order(namespace, spec string) {
	d.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: ` + namespace + `}}`)
	d.Create(`{apiVersion: platform.example.com/v1alpha1, kind: PostgresDatabase, metadata: {namespace: ` +
		namespace + `, name: orders}, spec: {costCenter: "4711", ` + spec + `}}`)
}

// apply lets the function and Terraform take turns, and then requires that both have nothing left to do.
func (d *databases) apply(t *testing.T, turns int, orders ...string) {
	t.Helper()
	for range turns {
		if d.Settle(); d.provisioned(orders[0]) == "Available" {
			t.Fatal("the order is available before Terraform has applied it")
		}
		if err := d.tf.ApplyDatabases(d.Cluster); err != nil {
			t.Fatal(err)
		}
	}
	// moto forgets a new rule's description, and keeps it after an update.
	d.Settle()
	if err := d.tf.ApplyDatabases(d.Cluster); err != nil {
		t.Fatal(err)
	}
	d.Settle()
	if err := d.tf.PlansNothing(); err != nil {
		t.Error(err)
	}
	for _, id := range orders {
		if got := d.provisioned(id); got != "Available" || kube.ConditionOf(d.Objects[id], "Ready").Status != "True" {
			t.Fatalf("Terraform's state does not make %s ready: %s", id, got)
		}
	}
}

func (d *databases) provisioned(id string) string {
	condition := kube.ConditionOf(d.Objects[id], "Provisioned")
	return strings.TrimSpace(condition.Reason + " " + condition.Message)
}

func (d *databases) record(c *kube.Cluster) {
	for _, o := range tofu.DatabaseObjects(c) {
		if text := project.JSON(pbstruct.Without(o, "status")); !slices.Contains(d.sent, text) {
			d.sent = append(d.sent, text)
		}
	}
}

func (d *databases) wantInstance(t *testing.T, region string, want map[string]string) {
	t.Helper()
	for element, value := range want {
		if got := d.aws.Ask("rds", region, "Action=DescribeDBInstances", element); len(got) == 0 || got[0] != value {
			t.Errorf("the instance in %s has the %s %v, want %s", region, element, got, value)
		}
	}
}

// lastSent returns the last value that Terraform sent for a parameter of the order that is kept.
func (d *databases) lastSent(parameter string) (value string) {
	for _, call := range d.aws.Calls() {
		if call.Region == keptRegion && call.Parameters.Has(parameter) {
			value = call.Parameters.Get(parameter)
		}
	}
	return value
}

func (d *databases) wantPassword(t *testing.T, namespace string) {
	t.Helper()
	password := project.Must(base64.StdEncoding.DecodeString(pbstruct.Text(d.Objects["Secret/"+namespace+"/orders-postgres"], "data", "PGPASSWORD")))
	if len(password) == 0 || string(password) != d.lastSent("MasterUserPassword") {
		t.Error("the Secret lacks the password that RDS got")
	}
}

func TestDatabases(t *testing.T) {
	t.Parallel()
	aws := tofu.StartRDS(t)
	d := &databases{Cluster: subject.NewRDSCluster(), aws: aws, tf: aws.Workspace(t)}
	d.Controllers = append(d.Controllers, d.record)
	d.Patch(databaseSettings, `data: {installation: conformance}`)
	clients := d.offer(keptRegion)
	d.offer(goneRegion)
	d.order("kept", "")
	d.order("gone", "region: "+goneRegion+", size: large, version: 16, highAvailability: true, retainOnDelete: false")

	// First come the groups of RDS, then the security groups, the rules, and the instances.
	d.apply(t, 4, kept, gone)
	d.wantInstance(t, keptRegion, map[string]string{"StorageEncrypted": "true", "PubliclyAccessible": "false", "BackupRetentionPeriod": "7", "MultiAZ": "false"})
	d.wantInstance(t, goneRegion, map[string]string{"MultiAZ": "true", "AllocatedStorage": "400"})
	if d.wantPassword(t, "kept"); d.lastSent("Iops") != "" {
		t.Error("RDS refuses IOPS for a small disk")
	}

	t.Run("ChangedOrDeleted", func(t *testing.T) {
		d.Patch(kept, `spec: {size: large, highAvailability: true, costCenter: "9999",
			recoveryDays: 14, allowRestoreTo: [past]}`)
		d.Patch(databaseSettings, `data: {installation: null, versions: [17], networks: {`+keptRegion+`: {clientSecurityGroupIds: [`+clients[1]+`]}}}`)
		d.Delete("Secret/kept/orders-pg-password")
		d.Delete(gone)
		// A new rule waits for its group's new tags.
		d.apply(t, 2, kept)
		d.wantInstance(t, keptRegion, map[string]string{
			"DBInstanceClass": "db.m7g.xlarge", "AllocatedStorage": "400", "MultiAZ": "true", "BackupRetentionPeriod": "14",
		})
		if d.wantPassword(t, "kept"); d.lastSent("Iops") != "12000" {
			t.Errorf("RDS refuses %q IOPS for a striped disk", d.lastSent("Iops"))
		}

		group := pbstruct.Text(d.Objects["SecurityGroup/kept/orders-pg"], "status", "atProvider", "id")
		got := aws.Ask("ec2", keptRegion, "Action=DescribeSecurityGroups&GroupId.1="+group, "groupId")
		if !slices.Contains(got, clients[1]) || slices.Contains(got, clients[0]) {
			t.Errorf("the security group names %v, but only %s is a client", got, clients[1])
		}
		instances := aws.Ask("rds", goneRegion, "Action=DescribeDBInstances", "DBInstanceArn")
		snapshots := aws.Ask("rds", goneRegion, "Action=DescribeDBSnapshots&SnapshotType=manual", "DBSnapshotIdentifier")
		if len(instances) != 0 || len(snapshots) != 1 || !strings.Contains(snapshots[0], "-final-") {
			t.Errorf("the deletion leaves the instances %v and the snapshots %v", instances, snapshots)
		}
	})
	t.Run("GoingBack", func(t *testing.T) { goBack(t, d) })
	t.Run("Schemas", func(t *testing.T) { checkSchemas(t, d) })
	t.Run("ProviderPolicies", func(t *testing.T) { checkProvidersMay(t, aws.Calls()) })
}

func goBack(t *testing.T, d *databases) {
	t.Helper()
	const copied, source = "PostgresDatabase/past/orders", "Instance/kept/orders-pg"
	at := pbstruct.Text(d.Objects[source], "status", "atProvider", "latestRestorableTime")
	d.Now = project.Must(time.Parse(time.RFC3339, at))
	d.Patch(databaseSettings, `data: {versions: null}`)
	d.order("past", `restoreFrom: {database: orders, namespace: kept, time: "`+at+`"}`)
	d.apply(t, 4, copied, kept)

	name := pbstruct.Text(d.Objects[source], "spec", "forProvider", "identifier")
	if got := d.lastSent("SourceDBInstanceIdentifier"); got != name || d.lastSent("RestoreTime") != at {
		t.Errorf("RDS has restored %q to %q, want %s to %s", got, d.lastSent("RestoreTime"), name, at)
	}
	if d.wantPassword(t, "past"); d.lastSent("BackupRetentionPeriod") != "7" {
		t.Errorf("the copy has %s days", d.lastSent("BackupRetentionPeriod"))
	}
}

func checkSchemas(t *testing.T, d *databases) {
	t.Helper()
	// Protection and a hold would each cost Terraform another minute.
	d.Patch(kept, `spec: {deletionProtection: true}`)
	d.Settle()
	d.Patch(databaseSettings, `data: {versions: []}`)
	d.Settle()

	validate := func(objects ...string) (string, error) {
		return project.Run("# In flow style, the first object would pass for JSON.\n"+strings.Join(objects, "\n---\n"),
			project.Tool("crossplane"), "resource", "validate",
			strings.Join(tofu.DatabaseCRDs(), ","), "-", "--crossplane-image=", "--error-on-missing-schemas", "--cache-dir", t.TempDir())
	}
	if _, err := validate(d.sent...); err != nil {
		t.Error(err)
	}
	if _, err := validate(strings.ReplaceAll(project.JSON(pbstruct.Without(d.Objects["Instance/kept/orders-pg"], "status")), "multiAz", "multiAZ")); err == nil {
		t.Error("a misspelt field passes the same validation")
	}
}
