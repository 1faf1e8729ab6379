package tenants

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

const settings = `{kind: EnvironmentConfig, metadata: {name: postgresdatabase-cnpg}, data: {}}
---
{kind: EnvironmentConfig, metadata: {name: postgresdatabase-aws}, data: {installation: e2e, networks: {
  eu-central-1: &n {vpcId: vpc-0a1b2c3d, subnetIds: [subnet-0a1b2c3d, subnet-0a1b2c3e], clientSecurityGroupIds: [sg-0a1b2c3d]}, eu-west-1: *n}}}`

// diff returns an error only for a fault.
func diff(t *testing.T, orders ...*structpb.Struct) error {
	t.Helper()
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "file.yaml")
		check(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	args := []string{"diff", "--settings", file(settings)}
	for _, order := range orders {
		args = append(args, file(project.JSON(order)))
	}
	if _, err := project.Run("", project.Tool("function-objectbucket"), args...); err != nil && !strings.Contains(err.Error(), "exit status 2") {
		return err
	}
	return nil
}

func manifest(order controlplane.Ref, spec string) *structpb.Struct {
	return controlplane.Read(order.With(withSpec(spec))).Raw
}

// says checks that an error names a field, or that there is none if the field is "".
func says(t *testing.T, who string, err error, field string) {
	t.Helper()
	if !project.IsRefusal(err, field) {
		t.Errorf("%s: got %v, want a refusal of %q", who, err, field)
	}
}

// The XRD cannot see the backend, so an admission policy refuses this. All else about a new order is in make cases.
func TestARegionIsOnlyForRDS(t *testing.T) {
	order := database(inNamespace(t, "new").Name, "a")
	for spec, refuses := range map[string]string{
		onRDS + `, region: eu-west-1`: "",
		`region: eu-central-1`:        "spec.region",
		`region: eu-central-1, crossplane: {compositionSelector: {matchLabels: {backend: cnpg}}}`: "spec.region",
	} {
		says(t, "the API server, of "+spec, p.Create(order, withSpec(spec), client.DryRunAll), refuses)
	}
}

// Each status is what the function writes for the order, so diff must agree.
func TestEditsOfDatabases(t *testing.T) {
	namespace := inNamespace(t, "edits").Name
	for i, tc := range []struct {
		spec, status string
		edits
	}{
		{``, `version: 18, storageGi: 10`, edits{
			`version: 18`: "", `version: 17`: "spec.version", `version: 19`: "spec.version",
			`storageGi: 10`: "", `storageGi: 11`: "", `storageGi: 9`: "spec.storageGi", `size: large`: "", `region: eu-central-1`: "spec.region",
		}},
		{`version: 17, storageGi: 30, size: medium`, `version: 17, storageGi: 30`, edits{
			`version: null`: "", `version: 16`: "spec.version", `version: 18`: "spec.version",
			`storageGi: null`: "", `storageGi: 29`: "spec.storageGi", `size: small`: "", `retainOnDelete: false`: "",
		}},
		{onRDS + `, storageGi: 40`, `version: 18, storageGi: 40, region: eu-central-1`, edits{
			`region: eu-central-1`: "", `region: eu-west-1`: "spec.region", `storageGi: 39`: "spec.storageGi", `storageGi: 80`: "", `version: 17`: "spec.version",
		}},
		{
			onRDS + `, region: eu-west-1`, `version: 18, region: eu-west-1`,
			edits{`region: eu-central-1`: "spec.region", `region: null`: "spec.region", `size: medium`: ""},
		},
	} {
		order := paused(t, database(namespace, fmt.Sprint("db", i)), tc.spec)
		setStatus(t, order, tc.status)
		tc.try(t, order)
		for edit, refuses := range tc.edits {
			old := manifest(order, tc.spec)
			says(t, fmt.Sprintf("diff, of {%s} to {%s}", tc.spec, edit), diff(t, old, kube.Merge(old, kube.YAML(`spec: {`+edit+`}`))), refuses)
		}
	}
}

// edits has the field that each edit of a spec is refused for, or "".
type edits map[string]string

func (all edits) try(t *testing.T, order controlplane.Ref) {
	t.Helper()
	for edit, refuses := range all {
		err := p.Client.Patch(context.Background(), order.With(""), mergePatch(`spec: {`+edit+`}`), client.DryRunAll)
		says(t, fmt.Sprintf("the API server, of {%s} in %s", edit, order.Name), err, refuses)
	}
}

const asked = onRDS + `, version: 17, storageGi: 30, region: eu-west-1`

func TestARefusedValueCanBeCorrected(t *testing.T) {
	namespace := inNamespace(t, "corrections").Name
	edits{`version: 16`: "", `storageGi: 20`: "", `region: eu-central-1`: ""}.try(t, paused(t, database(namespace, "without-a-database"), asked))

	found := paused(t, database(namespace, "that-found-one"), asked)
	setStatus(t, found, `version: 16, storageGi: 50, region: eu-central-1`)
	edits{
		`version: 16`: "", `version: 18`: "spec.version", `storageGi: 50`: "", `storageGi: 40`: "spec.storageGi", `region: eu-central-1`: "",
		`deletionProtection: true`: "",
	}.try(t, found)
}

// Crossplane gives an order a status at once. So this takes its CRD to a group that it does not serve.
func TestEditsBeforeThereIsAStatus(t *testing.T) {
	const group = "unserved.example.com"
	namespace := inNamespace(t, "no-status").Name
	crd := controlplane.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: databaseXRD.Name}
	spec := pbstruct.SetText(pbstruct.Object(project.Must(p.Get(crd)).Raw, "spec"), group, "group")
	crd.Name = "postgresdatabases." + group
	check(t, p.Create(crd, `{"spec": `+project.JSON(pbstruct.Set(spec, structpb.NewListValue(&structpb.ListValue{}), "names", "categories"))+`}`))

	for name, tc := range map[string]struct {
		spec string
		edits
	}{
		"all-set": {asked, edits{
			`version: 16`: "spec.version", `version: 18`: "spec.version", `storageGi: 29`: "spec.storageGi", `storageGi: 31`: "",
			`region: eu-central-1`: "spec.region", `region: null`: "spec.region", `size: large`: "",
		}},
		"none-set": {``, edits{`version: 17`: "", `storageGi: 1`: "", `region: eu-west-1`: "spec.region"}},
	} {
		order := controlplane.Ref{APIVersion: group + "/v1alpha1", Kind: databaseKind, Namespace: namespace, Name: name}
		check(t, project.Await(func() error { return p.Create(order, withSpec(tc.spec)) }))
		tc.try(t, order)
	}
}
