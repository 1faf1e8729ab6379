package captures

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const databaseDomain = "objectbucket.fn.crossplane.io/database"

// databaseAdvice has, by a part of the provider's error, what the order must say.
var databaseAdvice = map[string]string{
	"InsufficientDBInstanceCapacity": "AWS has no room",
	"DBInstanceAlreadyExists":        "Until the import, deleting the order keeps",
	"InvalidGroup.Duplicate":         "external-name=sg-ID",
	"InvalidPermission.Duplicate":    "external-name=sgr-ID",
	"UnauthorizedOperation":          "lacks this permission",
	"AccessDenied":                   "lacks this permission",
	"requires replacing it":          "no longer has the instance",
	"specify IOPS":                   "no longer has the instance",
	"InvalidDBSubnetGroupState":      "The group is still in use",
}

// A database is what a capture has of one order on RDS.
type database struct {
	capture

	namespace, name string
	// order is nil if it was deleted before the capture.
	order   *structpb.Struct
	managed []*structpb.Struct
}

func eachDatabase(t *testing.T, run func(*testing.T, database)) {
	t.Helper()
	for _, c := range load(t) {
		d := database{capture: c, managed: slices.DeleteFunc(slices.Clone(c.objects), func(o *structpb.Struct) bool { return !rds.IsManaged(o) })}
		if len(d.managed) == 0 {
			continue
		}
		d.namespace, d.name, _ = strings.Cut(pbstruct.Text(d.managed[0], "metadata", "annotations", databaseDomain), "/")
		if orders := c.ofKind("PostgresDatabase"); len(orders) > 0 {
			d.order = orders[0]
		}
		t.Run(c.name, func(t *testing.T) { run(t, d) })
	}
}

func (d database) id() string { return "PostgresDatabase/" + d.namespace + "/" + d.name }

// newCluster has the settings, the credentials and the namespace.
func (d database) newCluster(t *testing.T) *kube.Cluster {
	t.Helper()
	c := subject.NewRDSCluster()
	settings := d.settingsFor(t, "postgresdatabase-aws", d.namespace)
	c.Put(settings)
	c.Patch(kube.IDOf(settings), "data: {"+editedSettings[d.capture.name]+"}")
	c.Put(configOf(d.managed[0]))
	namespace := c.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: ` + d.namespace + `}}`)
	for _, owner := range kube.Owners(d.managed[0]) {
		if pbstruct.Text(owner, "kind") == "Namespace" {
			c.Patch(namespace, `metadata: {uid: `+pbstruct.Text(owner, "uid")+`}`)
		}
	}
	return c
}

func (d database) newOrder(spec *structpb.Struct) *structpb.Struct {
	head := kube.YAML(`{apiVersion: platform.example.com/v1alpha1, kind: PostgresDatabase, spec: {costCenter: "4711"},
		metadata: {namespace: ` + d.namespace + `, name: ` + d.name + `}}`)
	return kube.Merge(head, pbstruct.SetObject(nil, pbstruct.Without(spec, "crossplane"), "spec"))
}

// asCaptured also has the Secrets and the Usage, which no capture lists.
func (d database) asCaptured(t *testing.T) *kube.Cluster {
	t.Helper()
	c := d.newCluster(t)
	for _, o := range d.objects {
		c.Objects[kube.IDOf(o)] = o
	}
	for _, suffix := range []string{"password", "connection"} {
		c.Create(`{apiVersion: v1, kind: Secret, metadata: {namespace: ` + d.namespace +
			`, name: ` + d.name + `-pg-` + suffix + `}, data: {password: c2VjcmV0LTEyMw==}}`)
	}
	for _, ref := range pbstruct.Items(d.order, "spec", "crossplane", "resourceRefs") {
		if kind := pbstruct.Text(ref, "kind"); kind == "Secret" || kind == "Usage" {
			c.Put(kube.Merge(pbstruct.Without(ref, "name"), kube.YAML(`metadata: {namespace: `+d.namespace+`, name: `+pbstruct.Text(ref, "name")+`,
				annotations: {`+kube.AnnotationKey+`: `+strings.ToLower(kind)+`, `+databaseDomain+`: `+d.namespace+`/`+d.name+`}}`)))
		}
	}
	if d.order == nil {
		c.Put(d.newOrder(nil))
	}
	return c
}

// TestReplayDatabases gives the function each captured database. Where the order was gone, a new one finds the objects.
func TestReplayDatabases(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		t.Helper()
		c := d.asCaptured(t)
		for range 4 {
			if rsp := c.Reconcile(d.id()); kube.IsFatal(rsp) {
				t.Fatalf("the function refuses the order: %v", rsp.GetResults())
			}
		}
		got := kube.ConditionOf(c.Objects[d.id()], "Provisioned")
		for _, was := range d.managed {
			checkDatabaseObject(t, was, c.Objects[kube.IDOf(was)])
			d.checkAdvice(t, was, got.Message)
		}
		if want := d.wantedReasons(); !slices.Contains(want, got.Reason) || strings.Contains(got.Message, "RequestID") {
			t.Errorf("want one of %v and no request ID, got %s: %s", want, got.Reason, got.Message)
		}
	})
}

func (d database) wantedReasons() []string {
	switch {
	case d.order != nil:
		return []string{kube.ConditionOf(d.order, "Provisioned").Reason}
	case slices.ContainsFunc(d.managed, kube.IsTerminating):
		return []string{"Creating", "ProviderError"}
	default:
		return []string{"Available"}
	}
}

func checkDatabaseObject(t *testing.T, was, now *structpb.Struct) {
	t.Helper()
	id := kube.IDOf(was)
	if wantsDeletion := hasHalfIdentity(was) || kube.IsTerminating(was); kube.IsTerminating(now) != wantsDeletion || now == nil {
		t.Errorf("%s is being deleted: %t, want %t", id, !wantsDeletion, wantsDeletion)
	}
	if hasHalfIdentity(was) && simulator.May(now, "Delete") {
		t.Errorf("deleting %s deletes its resource", id)
	}
	// Each order names its own final snapshot.
	compared := func(o *structpb.Struct) map[string]any {
		return pbstruct.Without(forProvider(o), "finalSnapshotIdentifier").AsMap()
	}
	if diff := cmp.Diff(compared(was), compared(now)); diff != "" && isHealthy(was) {
		t.Errorf("%s would be rewritten: -captured, +sent:\n%s", id, diff)
	}
}

func (d database) checkAdvice(t *testing.T, was *structpb.Struct, message string) {
	t.Helper()
	// A group that waits for its instance to go has no fault.
	if kube.IsTerminating(was) && len(d.ofKind(rds.Instance)) > 0 {
		return
	}
	for sign, want := range databaseAdvice {
		if strings.Contains(failureOf(was), sign) && !strings.Contains(message, want) {
			t.Errorf("%s says %s, and the order lacks %q: %s", kube.IDOf(was), sign, want, message)
		}
	}
}

// TestStandInForDatabases places each order that was Available again, and requires objects of the captured shape.
func TestStandInForDatabases(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		t.Helper()
		if kube.ConditionOf(d.order, "Provisioned").Reason != "Available" {
			return
		}
		c, provider := d.newCluster(t), rds.New()
		c.Controllers = append(c.Controllers, provider.Run, kube.Usages)
		subnets := pbstruct.Object(d.ofKind(rds.SubnetGroup)[0], "status", "atProvider")
		provider.AWS.PutIn(pbstruct.Text(subnets, "vpcId"), pbstruct.Texts(subnets, "subnetIds")...)
		c.Put(d.newOrder(pbstruct.Object(d.order, "spec")))
		c.Settle()
		for _, was := range d.managed {
			if diff := cmp.Diff(setFields(was), setFields(c.Objects[kube.IDOf(was)])); diff != "" {
				t.Errorf("%s: -captured, +stand-in:\n%s", kube.IDOf(was), diff)
			}
		}
	})
}

// setFields lists an object's conditions, and the fields that are not zero. The function reads a zero like an absent field.
func setFields(o *structpb.Struct) []string {
	var lines []string
	for _, path := range [][]string{{"spec", "forProvider"}, {"status", "atProvider"}} {
		for _, line := range fields(path[1], pbstruct.At(o, path...), true) {
			if name, value, isValue := strings.Cut(line, " = "); isValue && !slices.Contains([]string{`""`, "0", "false"}, value) {
				lines = append(lines, name)
			}
		}
	}
	for _, c := range kube.Conditions(o) {
		lines = append(lines, c.Type+" is "+c.Status+": "+c.Reason)
	}
	// Whether a security group shows its rules yet depends on the time of the provider's last poll.
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "atProvider.ingress") })
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}
