package rds

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

const (
	instance   = "Instance/shop/db"
	subnets    = "SubnetGroup/shop/db"
	settings   = "ParameterGroup/shop/db"
	group      = "SecurityGroup/shop/db"
	rule       = "SecurityGroupIngressRule/shop/db"
	secret     = "Secret/shop/password"
	connection = "Secret/shop/connection"
	namespace  = "Namespace//shop"
)

// A bench is a cluster with only the provider.
type bench struct {
	*kube.Cluster
	*Provider

	t *testing.T
}

// newBench has all that an instance needs.
func newBench(t *testing.T) *bench {
	t.Helper()
	b := &bench{kube.New(), New(), t}
	b.Controllers = append(b.Controllers, b.Run)
	b.Create(DefaultConfig)
	b.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`)
	b.add(subnets, `subnetIds: [subnet-a, subnet-b]`)
	b.add(settings, `family: postgres17`)
	b.add(group, `name: db, vpcId: vpc-1`)
	b.Settle()
	return b
}

func (b *bench) add(id, forProvider string) {
	parts := strings.Split(id, "/")
	b.Create(fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s}, spec: {forProvider: {region: eu-central-1, %s}}}`,
		APIVersionOf(parts[0]), parts[0], parts[1], parts[2], forProvider))
}

// addInstance adds the Instance with a patch, and lets nothing run.
func (b *bench) addInstance(patch string) *bench {
	b.add(instance, `identifier: shop-db, engine: postgres, engineVersion: "17", instanceClass: db.t4g.small, allocatedStorage: 100, storageType: gp3,
		username: app, autoGeneratePassword: true, passwordSecretRef: {name: password, key: password}, applyImmediately: true, backupRetentionPeriod: 7,
		finalSnapshotIdentifier: last, dbSubnetGroupName: db, parameterGroupName: db, vpcSecurityGroupIds: [`+ExternalName(b.Objects[group])+`]`)
	b.Patch(instance, `spec: {writeConnectionSecretToRef: {name: connection}}`)
	b.Patch(instance, patch)
	return b
}

func running(t *testing.T) *bench {
	t.Helper()
	b := newBench(t).addInstance("")
	b.Settle()
	b.says(instance, "")
	return b
}

func (b *bench) edit(id, forProvider string) *bench {
	b.Patch(id, `spec: {forProvider: {`+forProvider+`}}`)
	b.Settle()
	return b
}

func (b *bench) poll() {
	b.Poll(b.Cluster)
	b.Settle()
}

// says requires an error with some words, or for "" that the object is ready and has none.
func (b *bench) says(id, words string) {
	b.t.Helper()
	synced, ready := kube.ConditionOf(b.Objects[id], "Synced"), kube.ConditionOf(b.Objects[id], "Ready")
	isUnwell := synced.Status != "True" || ready.Status != "True"
	failsInSilence := words == "" && isUnwell
	if !strings.Contains(synced.Message, words) || failsInSilence {
		b.t.Fatalf("%s: want %q, got %+v and %+v", id, words, synced, ready)
	}
}

func (b *bench) inAWS() Resource {
	b.t.Helper()
	all := b.AWS.All(Instance)
	if len(all) != 1 {
		b.t.Fatalf("AWS has %d instances", len(all))
	}
	return all[0]
}

func (b *bench) sent(id string) *structpb.Struct {
	return pbstruct.Object(b.Objects[id], "spec", "forProvider")
}

func (b *bench) password(id string) string { return passwordIn(b.Objects[id], b.Objects[instance]) }

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s: -want, +got:\n%s", what, diff)
	}
}
