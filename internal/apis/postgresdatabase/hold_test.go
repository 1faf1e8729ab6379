package postgresdatabase_test

import (
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
)

// Each fault is fatal for a new order, and changes nothing for one that runs.
func TestFaults(t *testing.T) {
	for name, tc := range map[string]struct {
		fault          step
		reason, says   string
		onlyIfItExists bool
		// afterLookUp is for a fault that a new order meets once it has a status.
		afterLookUp bool
	}{
		"CostCenter":     {fault: spec(`costCenter: 4711`), reason: "InvalidOrder", says: "spec.costCenter"},
		"Size":           {fault: spec(`size: huge`), reason: "InvalidOrder", says: "write small, medium or large"},
		"NoStorage":      {fault: spec(`storageGi: 0`), reason: "InvalidOrder", says: "spec.storageGi: 0 is not valid"},
		"MinorVersion":   {fault: spec(`version: 17.5`), reason: "InvalidOrder", says: "spec.version"},
		"Region":         {fault: spec(`region: eu-west-1`), reason: "InvalidOrder", says: "spec.region: is not available for a database in the cluster"},
		"SizeNotOffered": {fault: platform(`sizes: {large: {}}`), reason: "InvalidOrder", says: `spec.size: "small" is not offered here: write large`, afterLookUp: true},
		"UnknownVersion": {fault: spec(`version: 15`), reason: "InvalidOrder", says: "spec.version", afterLookUp: true},
		"LessStorage":    {fault: spec(`storageGi: 9`), reason: "InvalidOrder", says: "write at least 10", onlyIfItExists: true},
		"LowerVersion":   {fault: spec(`version: 16`), reason: "InvalidOrder", says: "keeps it: write 17", onlyIfItExists: true},
		"HigherVersion":  {fault: spec(`version: 18`), reason: "InvalidOrder", says: "keeps it: write 17", onlyIfItExists: true},
		"OtherBackend": {
			fault:  func(c *kube.Cluster) { c.Inputs["PostgresDatabase"] = kube.YAML(`kind: RDSSettings`) },
			reason: "InvalidOrder", says: "never changes its backend", onlyIfItExists: true,
		},
		"NoSettings":      {fault: remove(theSettings), reason: "InvalidSettings", says: "postgresdatabase-cnpg is missing"},
		"Typo":            {fault: platform(`storageclass: a`), reason: "InvalidSettings", says: "data.storageclass"},
		"ImageOfAnother":  {fault: platform(`images: {"17": "pg:18.1"}`), reason: "InvalidSettings", says: "tag starts with 17"},
		"ImageWithoutTag": {fault: platform(`images: {"17": "localhost:17/pg"}`), reason: "InvalidSettings", says: "tag starts with 17"},
		"ImageOfLongTag":  {fault: platform(`images: {"17": "pg:170"}`), reason: "InvalidSettings", says: "tag starts with 17"},
		"NoImages":        {fault: platform(`images: {}`), reason: "InvalidSettings", says: "data.images: is empty"},
		"NoSizes":         {fault: platform(`sizes: {}`), reason: "InvalidSettings", says: "data.sizes: is empty"},
		"SizeName":        {fault: platform(`sizes: {small: {}, tiny: {}}`), reason: "InvalidSettings", says: `sizes["tiny"]`},
		"HalfAByte":       {fault: platform(`sizes: {small: {memory: 512m}}`), reason: "InvalidSettings", says: "write at least 256Mi"},
		"NoCPU":           {fault: platform(`sizes: {small: {cpu: 0}}`), reason: "InvalidSettings", says: "write cores"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster()
			steps(ordered("version: 17"), settle)(c)
			before := scenario.Show(c.Objects[cluster]) + scenario.Show(c.Objects[policy]) + scenario.Show(c.Objects[secret])
			steps(tc.fault, spec("retainOnDelete: false, highAvailability: true"), settle)(c)
			problems := want{
				Reason: tc.reason, Ready: true, Says: []string{tc.says, "on hold"},
				Has: ids{theOrder: `status: {version: 17, onDelete: Retain}`},
			}.Check(c, theOrder)
			if after := scenario.Show(c.Objects[cluster]) + scenario.Show(c.Objects[policy]) + scenario.Show(c.Objects[secret]); after != before {
				problems = append(problems, "the objects have changed to:\n"+after)
			}
			if !tc.onlyIfItExists {
				c = newCluster()
				steps(ordered("version: 17"), tc.fault, settle)(c)
				problems = append(problems, want{Reason: tc.reason, Fatal: !tc.afterLookUp, Says: []string{tc.says}, InNamespace: []string{theOrder}}.Check(c, theOrder)...)
			}
			for _, problem := range problems {
				t.Error(problem)
			}
		})
	}
}

func TestProtectionGetsThrough(t *testing.T) {
	deletable := steps(ordered("retainOnDelete: false"), settle)
	run(t, cases{
		"NotBeforeItIsSeen": {
			Reason: "The admission policy trusts onDelete, and an apply can be refused in silence.",
			Args:   []step{deletable, spec("retainOnDelete: true"), reconcile},
			Want:   want{Reason: "Configuring", Has: ids{theOrder: `status: {onDelete: Delete}`}},
		},
		"UnreadableRetention": {
			Reason: "In doubt, the database is kept.",
			Args:   []step{deletable, spec(`retainOnDelete: "no"`), settle},
			Want:   want{Reason: "InvalidOrder", Ready: true, Has: ids{cluster: retained}},
		},
		"FormerOperator": {
			Reason: "A namespace that the settings no longer name loses its way in.",
			Args:   []step{running, spec("size: huge"), platform("operatorNamespace: operators"), settle},
			Want:   want{Reason: "InvalidOrder", Ready: true, Has: ids{policy: `spec: {ingress: [{from: [{podSelector: {}}]}]}`}},
		},
	})
}

// Whatever an order and its settings say, a database keeps its rows, its version and its disk.
func FuzzDatabase(f *testing.F) {
	f.Add(`{"costCenter": "4711", "size": "large", "highAvailability": true}`,
		`{"sizes": {"large": {"cpu": "1.5", "memory": "999999T", "storageGi": 1}}, "images": {"18": "a:18"}}`)
	f.Add(`{"version": [], "retainOnDelete": false}`, `{"images": {"018": null}, "sizes": {"small": null}}`)
	f.Fuzz(func(t *testing.T, specJSON, settingsJSON string) {
		spec, settings := &structpb.Struct{}, &structpb.Struct{}
		if spec.UnmarshalJSON([]byte(specJSON)) != nil || settings.UnmarshalJSON([]byte(settingsJSON)) != nil {
			return
		}
		c := newCluster()
		running(c)
		rows := cnpg.Data(c, "shop", "db-pg")
		spec = pbstruct.Set(spec, pbstruct.At(c.Objects[theOrder], "spec", "crossplane"), "crossplane")
		c.Put(pbstruct.SetObject(c.Objects[theOrder], spec, "spec"))
		c.Put(pbstruct.SetObject(c.Objects[theSettings], settings, "data"))
		c.Settle()
		status := pbstruct.Object(c.Objects[theOrder], "status").GetFields()
		if cnpg.Data(c, "shop", "db-pg") != rows || c.Objects[secret] == nil || status["version"].GetNumberValue() != 18 ||
			status["storageGi"].GetNumberValue() < 10 {
			t.Errorf("the database has lost something:\n%s", scenario.Show(c.Objects[cluster]))
		}
	})
}
