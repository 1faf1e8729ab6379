package rds_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const (
	orderID    = "PostgresDatabase/shop/orders"
	settingsID = "EnvironmentConfig//postgresdatabase-aws"
	instanceID = "Instance/shop/orders-pg"
	groupID    = "SecurityGroup/shop/orders-pg"
	ruleID     = "SecurityGroupIngressRule/shop/orders-pg-" + nodes
	secretID   = "Secret/shop/orders-postgres"
	passwordID = "Secret/shop/orders-pg-password"

	nodes, bastion = "sg-0000000a", "sg-0000000b"
	network        = `{vpcId: vpc-00000001, subnetIds: [subnet-00000001, subnet-00000002], clientSecurityGroupIds: [` + nodes + `]}`
)

// A world is a cluster with the provider's stand-in, and the order shop/orders.
type world struct {
	*kube.Cluster

	t        *testing.T
	provider *rds.Provider
	aws      *rds.AWS
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{Cluster: subject.NewRDSCluster(), t: t, provider: rds.New()}
	w.aws, w.Controllers = w.provider.AWS, append(w.Controllers, w.provider.Run, kube.Usages)
	w.aws.OptimizeTime, w.KeepsUsages = 0, true
	w.Create(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: aws-platform}}`)
	w.Patch(settingsID, `data: {installation: prod-eu-k7m2q, networks: {eu-central-1: `+network+`}}`)
	return w
}

// running returns a world whose order is available.
func running(t *testing.T, spec string) *world {
	t.Helper()
	w := newWorld(t)
	w.order(spec)
	w.wantAvailable()
	return w
}

func (w *world) order(spec string) {
	w.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`)
	w.Create(`{apiVersion: platform.example.com/v1alpha1, kind: PostgresDatabase, metadata: {namespace: shop, name: orders}, spec: {costCenter: "4711", ` + spec + `}}`)
	w.Settle()
}

func (w *world) edit(spec string) {
	w.Patch(orderID, `spec: {`+spec+`}`)
	w.Settle()
}

func (w *world) set(settings string) {
	w.Patch(settingsID, `data: {`+settings+`}`)
	w.Settle()
}

func (w *world) setClients(clients ...string) {
	w.set(`networks: {eu-central-1: {clientSecurityGroupIds: [` + strings.Join(clients, ", ") + `]}}`)
}

func (w *world) delete(ids ...string) {
	for _, id := range ids {
		w.Delete(id)
	}
	w.Settle()
}

func (w *world) poll() {
	w.provider.Poll(w.Cluster)
	w.Settle()
}

func (w *world) message() string {
	return kube.ConditionOf(w.Objects[orderID], "Provisioned").Message
}

// want checks the order's reason, and that its message has some words.
func (w *world) want(reason string, words ...string) {
	w.t.Helper()
	got := kube.ConditionOf(w.Objects[orderID], "Provisioned").Reason
	if got != reason || slices.ContainsFunc(words, func(s string) bool { return !strings.Contains(w.message(), s) }) {
		w.t.Fatalf("got %s: %s\nwant %s with %q", got, w.message(), reason, words)
	}
}

// wantAvailable also checks that the Secret opens the database, and that nothing is written any more.
func (w *world) wantAvailable(words ...string) {
	w.t.Helper()
	w.want("Available", words...)
	if in := w.instance(); w.secret("PGPASSWORD") != in.Password || w.secret("PGHOST") != in.Text("address") {
		w.t.Fatalf("the Secret does not open %s", in.Text("address"))
	}
	w.wantQuiet(func() { w.poll(); w.provider.Restart(); w.poll() })
	w.want("Available")
}

// wantQuiet checks that something causes no write to AWS.
func (w *world) wantQuiet(do func()) {
	w.t.Helper()
	before := len(w.aws.Calls())
	if do(); len(w.aws.Calls()) > before {
		w.t.Fatalf("the provider writes: %+v", w.aws.Calls()[before:])
	}
}

func (w *world) wantClients(want ...string) {
	w.t.Helper()
	if got := w.aws.Clients(w.instance()); !slices.Equal(got, want) {
		w.t.Fatalf("AWS lets in %v, want %v", got, want)
	}
}

func (w *world) instance() *rds.Resource {
	w.t.Helper()
	all := w.aws.All(rds.Instance)
	if len(all) != 1 {
		w.t.Fatalf("AWS has %d instances, and the order says: %s", len(all), w.message())
	}
	return &all[0]
}

func (w *world) secret(key string) string {
	value, _ := base64.StdEncoding.DecodeString(pbstruct.Text(w.Objects[secretID], "data", key))
	return string(value)
}

// inAWS returns the IDs of all that AWS has.
func (w *world) inAWS() (ids []string) {
	for _, kind := range []string{rds.Instance, rds.SubnetGroup, rds.ParameterGroup, rds.SecurityGroup, rds.IngressRule} {
		for _, r := range w.aws.All(kind) {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func (w *world) wantInAWS(want []string) {
	w.t.Helper()
	if got := w.inAWS(); !slices.Equal(got, want) {
		w.t.Fatalf("AWS has %v, want %v", got, want)
	}
}

func (w *world) annotate(id, externalName string) {
	w.Patch(id, `metadata: {annotations: {crossplane.io/external-name: `+externalName+`}}`)
	w.Settle()
}

func (w *world) managed() (all []*structpb.Struct) {
	for _, id := range w.IDs("") {
		if rds.IsManaged(w.Objects[id]) {
			all = append(all, w.Objects[id])
		}
	}
	return all
}

func forProvider(o *structpb.Struct) *structpb.Struct {
	return pbstruct.Object(o, "spec", "forProvider")
}
