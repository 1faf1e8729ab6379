package compat

import (
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A platform has some of the APIs and backends that came with release 2.
type platform struct {
	// compositions are files in package, and examples are folders in example. Both are the release's own.
	compositions, examples []string
	// variants each give one more order: a patch of the last example's.
	variants []string
	// start adds what stands behind the APIs. Its result lists what is stored there.
	start func(*kube.Cluster) func() facts
}

// Long names get a hash, which must never change.
var longName = strings.Repeat("long-", 9) + "x"

var platforms = map[string]platform{
	"MinIO": {
		compositions: []string{"configuration/composition-minio.yaml"},
		examples:     []string{"minio"},
		variants: []string{
			`{metadata: {name: plain}, spec: {retainOnDelete: null, lifecycle: null, access: null}}`,
			`{metadata: {name: ` + longName + `.and-more}, spec: {deletionProtection: true, objectLock: {mode: Governance, days: 1}}}`,
		},
		start: withMinIO,
	},
	"TenantNamespace": {
		compositions: []string{"tenantnamespace/composition.yaml"},
		examples:     []string{"tenantnamespace"},
		variants: []string{
			`{metadata: {name: preview}, spec: {team: other, retainOnDelete: false, environment: test, costCenter: "4711", allowIngressFrom: [shop]}}`,
		},
		start: withTenantKinds,
	},
	"ConfigMapSync": {
		compositions: []string{"configmapsync/composition.yaml"},
		examples:     []string{"configmapsync"},
		variants: []string{
			`{metadata: {name: by-label}, spec: {retainOnDelete: true, targetNamespaces: null, targetSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}}}`,
		},
		start: withTargets,
	},
	"CloudNativePG": {
		compositions: []string{"postgresdatabase/composition.yaml"},
		examples:     []string{"postgresdatabase"},
		variants: []string{
			`{metadata: {name: preview}, spec: {retainOnDelete: false, version: 17}}`,
			`{metadata: {name: ` + longName + `}, spec: {highAvailability: true, deletionProtection: true}}`,
		},
		start: withOperator,
	},
	"RDS": {
		compositions: []string{"postgresdatabase/composition-aws.yaml"},
		examples:     []string{"postgresdatabase-aws"},
		variants: []string{
			`{metadata: {name: ` + longName + `}, spec: {highAvailability: null, deletionProtection: null, retainOnDelete: false}}`,
		},
		start: withRDS,
	},
	"BackupSchedule": {
		compositions: []string{"configuration/composition-minio.yaml", "postgresdatabase/composition.yaml", "backupschedule/composition.yaml"},
		examples:     []string{"minio", "postgresdatabase", "backupschedule"},
		variants:     []string{`{metadata: {name: ` + longName + `.and-more}, spec: {costCenter: null, suspend: true}}`},
		start:        withBackups,
	},
}

func nothingOutside() facts { return nil }

func withMinIO(c *kube.Cluster) func() facts {
	server := simulator.Install(c, simulator.OnMinIO).MinIO
	return func() (all facts) {
		for name := range server.Buckets {
			all = append(all, "MinIO has the bucket "+name)
		}
		for name, user := range server.Users {
			all = append(all, "MinIO has the user "+name+" with the key "+user.SecretKey)
		}
		return all
	}
}

func withTenantKinds(c *kube.Cluster) func() facts {
	c.Install("podmonitors.monitoring.coreos.com", "providerconfigs.aws.m.upbound.io")
	c.Controllers = append(c.Controllers, (&kube.Quotas{}).Count)
	return nothingOutside
}

func withTargets(c *kube.Cluster) func() facts {
	for _, name := range []string{"staging", "production", "monitoring", "shop"} {
		c.AddNamespace(name)
	}
	return nothingOutside
}

func withOperator(c *kube.Cluster) func() facts {
	c.Install(cnpg.CRD)
	c.Create(cnpg.DefaultClass)
	c.Create(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}`)
	c.Controllers = append(c.Controllers, (&cnpg.Operator{}).Run, kube.Usages)
	return func() (all facts) {
		for _, id := range c.IDs("Cluster/shop/") {
			all = append(all, id+" has the data "+cnpg.Data(c, "shop", strings.TrimPrefix(id, "Cluster/shop/")))
		}
		return all
	}
}

func withRDS(c *kube.Cluster) func() facts {
	provider := rds.New()
	c.Controllers = append(c.Controllers, provider.Run, kube.Usages)
	c.Create(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: aws-platform}}`)
	return func() (all facts) {
		for _, instance := range provider.AWS.All("Instance") {
			all = append(all, "RDS has the instance "+instance.ID+" with the password "+instance.Password)
		}
		return all
	}
}

func withBackups(c *kube.Cluster) func() facts {
	buckets, databases := withMinIO(c), withOperator(c)
	c.Install("objectbuckets.platform.example.com", "postgresdatabases.platform.example.com", "backupschedules.platform.example.com")
	c.CheckReport = `{"backups": []}`
	c.Controllers = append(c.Controllers, kube.PassChecks)
	return func() facts { return slices.Concat(buckets(), databases()) }
}

// A site is a platform's cluster.
type site struct {
	*kube.Cluster

	platform platform
	outside  func() facts
}

func (p platform) newSite() site {
	c := kube.New()
	// A real program reads the real clock.
	c.Now = time.Now().UTC()
	return site{Cluster: c, platform: p, outside: p.start(c)}
}

// install applies the Compositions of the sources in a folder, and starts their function.
func (s site) install(folder string, function server) {
	for _, file := range s.platform.compositions {
		spec := pbstruct.Object(project.Objects(project.Text(folder, "package", file))[0], "spec")
		s.Inputs[pbstruct.Text(spec, "compositeTypeRef", "kind")] = pbstruct.Object(pbstruct.Items(spec, "pipeline")[0], "input")
	}
	s.Function = function.function
	s.Restart()
}

// apply stores the release's examples and the variants.
func (s site) apply(release project.Release) {
	var objects []*structpb.Struct
	var order *structpb.Struct
	for _, example := range s.platform.examples {
		files := []string{"settings.yaml", "xr.yaml"}
		if example == "configmapsync" {
			files = slices.Insert(files, 0, "source.yaml")
		}
		for _, file := range files {
			order = project.Objects(project.Text(release.Source(), "example", example, file))[0]
			objects = append(objects, order)
		}
	}
	for _, variant := range s.platform.variants {
		objects = append(objects, kube.Merge(order, kube.YAML(variant)))
	}
	for _, o := range objects {
		if namespace := pbstruct.Text(o, "metadata", "namespace"); namespace != "" {
			s.AddNamespace(namespace)
		}
		s.Put(o)
	}
}

func (s site) settle(t *testing.T, when string) {
	t.Helper()
	s.Settle()
	for _, id := range ordersIn(s.Cluster) {
		if c := kube.ConditionOf(s.Objects[id], "Provisioned"); c.Reason != "Available" {
			t.Errorf("%s, %s is %s: %s", when, id, c.Reason, c.Message)
		}
	}
}

func (s site) stored() facts {
	return slices.Concat(names(s.Cluster), identities(s.Cluster), s.outside())
}

func TestObjectsOfTheFurtherAPIs(t *testing.T) {
	today := serve(t, project.Tool("function-objectbucket"))
	// Release 1 had only buckets on AWS.
	for _, release := range project.Releases()[1:] {
		old := serve(t, release.Binary())
		for name, p := range platforms {
			t.Run(string(release)+"/"+name, func(t *testing.T) {
				upgraded := p.newSite()
				upgraded.install(release.Source(), old)
				upgraded.apply(release)
				upgraded.settle(t, "under the release")
				wantNames, wantAll := names(upgraded.Cluster), upgraded.stored()
				if len(ordersIn(upgraded.Cluster)) <= len(p.variants) {
					t.Fatal("the release's example has no order")
				}

				// The function is upgraded first, and runs with the old Composition for a while.
				upgraded.install(release.Source(), today)
				upgraded.Settle()
				wantAll.checkStillTrue(t, "under the release's Composition", upgraded.stored())

				upgraded.install(".", today)
				upgraded.settle(t, "after an upgrade")
				wantAll.checkStillTrue(t, "after an upgrade", upgraded.stored())

				rebuilt := p.newSite()
				rebuilt.install(".", today)
				// A name must not depend on an order's UID, so these orders get other ones.
				rebuilt.apply(release)
				for _, id := range ordersIn(rebuilt.Cluster) {
					rebuilt.Remove(id)
				}
				rebuilt.apply(release)
				rebuilt.settle(t, "after a rebuild")
				wantNames.checkStillTrue(t, "after a rebuild", names(rebuilt.Cluster))
			})
		}
	}
}
