package postgresdatabase_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// The IDs of the order shop/db on CloudNativePG, and of its objects.
const (
	theOrder    = "PostgresDatabase/shop/db"
	theSettings = "EnvironmentConfig//postgresdatabase-cnpg"
	cluster     = "Cluster/shop/db-pg"
	policy      = "NetworkPolicy/shop/db-pg"
	secret      = "Secret/shop/db-postgres"
	usage       = "Usage/shop/db-postgres"
	pod         = "Pod/shop/db-pg-1"
	volume      = "PersistentVolumeClaim/shop/db-pg-1"
)

const (
	absent       = scenario.Absent
	missingImage = "example.com/missing:18.1"
	// firstRows is on the volume of the first database that a cluster makes.
	firstRows = `metadata: {annotations: {stand-in/data: rows-2}}`
	retained  = `metadata: {ownerReferences: [{kind: Namespace}, {kind: PostgresDatabase}]}`
)

type (
	step  = scenario.Step
	cases = map[string]scenario.Case
	want  = scenario.Want
	ids   = map[string]string
)

var (
	tested = scenario.Order{ID: theOrder, Settings: theSettings, Fields: `costCenter: "4711"`}

	ordered, spec, platform      = tested.Create, tested.Edit, tested.Set
	steps, create, patch, remove = scenario.Steps[*kube.Cluster], scenario.Create, scenario.Patch, scenario.Remove
	settle, restore              = (*kube.Cluster).Settle, (*kube.Cluster).Restore
	round, reconcile             = (*kube.Cluster).Step, tested.Reconcile

	running  = steps(ordered(""), settle)
	deleted  = steps(remove(theOrder), settle)
	breakAll = platform(`operatorNamespace: "Not Valid"`)
)

func encoded(value string) string { return base64.StdEncoding.EncodeToString([]byte(value)) }

func newCluster() *kube.Cluster {
	c := subject.NewCNPGCluster()
	cnpg.Install(c).MissingImages = []string{missingImage}
	c.AddNamespace("shop")
	c.Create(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}`)
	return c
}

func run(t *testing.T, all cases) {
	t.Helper()
	scenario.Run(t, theOrder, all, func(t *testing.T) *kube.Cluster {
		t.Helper()
		c := newCluster()
		c.Controllers = append(c.Controllers, func(c *kube.Cluster) {
			if text := scenario.Show(c.Objects[theOrder]); strings.Contains(text, cnpg.PasswordPrefix) || strings.Contains(text, encoded(cnpg.PasswordPrefix)) {
				t.Errorf("the order shows the password:\n%s", text)
			}
		})
		return c
	})
}
