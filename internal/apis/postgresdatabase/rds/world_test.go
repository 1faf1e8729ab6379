package rds_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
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
	scenario.World

	provider *rds.Provider
	aws      *rds.AWS
}

func newWorld(t *testing.T) *world {
	t.Helper()
	order := scenario.Order{ID: orderID, Settings: settingsID, Fields: `costCenter: "4711"`}
	w := &world{World: scenario.World{Cluster: subject.NewRDSCluster(), T: t, Order: order}}
	w.provider = rds.Install(w.Cluster)
	w.aws = w.provider.AWS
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
	w.AddNamespace("shop")
	w.Do(w.Order.Create(spec))
}

func (w *world) setClients(clients ...string) {
	w.Set(`networks: {eu-central-1: {clientSecurityGroupIds: [` + strings.Join(clients, ", ") + `]}}`)
}

func (w *world) poll() {
	w.provider.Poll(w.Cluster)
	w.Settle()
}

// wantAvailable also checks that the Secret opens the database, and that nothing is written any more.
func (w *world) wantAvailable(words ...string) {
	w.T.Helper()
	w.Says("Available", words...)
	if in := w.instance(); w.secret("PGPASSWORD") != in.Password || w.secret("PGHOST") != in.Text("address") {
		w.T.Fatalf("the Secret does not open %s", in.Text("address"))
	}
	w.wantQuiet(func() { w.poll(); w.provider.Restart(); w.poll() })
	w.Says("Available")
}

// wantQuiet checks that something causes no write to AWS.
func (w *world) wantQuiet(do func()) {
	w.T.Helper()
	before := len(w.aws.Calls())
	if do(); len(w.aws.Calls()) > before {
		w.T.Fatalf("the provider writes: %+v", w.aws.Calls()[before:])
	}
}

func (w *world) wantClients(want ...string) {
	w.T.Helper()
	if got := w.aws.Clients(w.instance()); !slices.Equal(got, want) {
		w.T.Fatalf("AWS lets in %v, want %v", got, want)
	}
}

func (w *world) instance() *rds.Resource {
	w.T.Helper()
	all := w.aws.All(rds.Instance)
	if len(all) != 1 {
		w.T.Fatalf("AWS has %d instances, and the order says: %s", len(all), w.Message())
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
	w.T.Helper()
	if got := w.inAWS(); !slices.Equal(got, want) {
		w.T.Fatalf("AWS has %v, want %v", got, want)
	}
}

func (w *world) annotate(id, externalName string) {
	w.Change(id, `metadata: {annotations: {crossplane.io/external-name: `+externalName+`}}`)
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
