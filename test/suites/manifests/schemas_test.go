package manifests

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/cases"
	"example.com/platform/function-objectbucket/test/harness/editor"
	"example.com/platform/function-objectbucket/test/harness/project"
)

var (
	validateOrder    = editor.Validator(project.Path(project.Deploy, "schemas/objectbucket.json"))
	validateSettings = editor.Validator(project.Path(project.Deploy, "schemas/settings.json"))
	validateMinIO    = editor.Validator(project.Path(project.Deploy, "schemas/settings-minio.json"))
)

func TestSchemasAcceptTheExamples(t *testing.T) {
	files := append(project.Must(filepath.Glob(project.Path("example/*/*.yaml"))), project.Path("example/xr.yaml"),
		project.Path(project.Deploy, "platform/settings.yaml"),
		project.Path(project.Deploy, "platform/settings-minio.yaml"), project.Path(project.Deploy, "minio/trial/order.yaml"),
		project.Path(project.Deploy, "postgresdatabase/settings-aws.yaml"))
	seen, further := map[string]int{}, project.FurtherAPIs()
	for _, file := range files {
		for _, o := range project.Objects(project.Text(strings.TrimPrefix(file, project.Path()))) {
			var err error
			switch kind, name := pbstruct.Text(o, "kind"), pbstruct.Text(o, "metadata", "name"); {
			case filepath.Base(file) == "expected.yaml":
			case filepath.Base(file) == "faulty.yaml":
				if validateOrder(o) == nil {
					t.Errorf("%s passes", file)
				}
			case kind == "ObjectBucket":
				err = validateOrder(o)
				seen[kind]++
			case slices.Contains(further, strings.ToLower(kind)):
				err = editor.Validator(project.Path(project.Deploy, "schemas", strings.ToLower(kind)+".json"))(o)
				seen[kind]++
			case kind == "EnvironmentConfig" && slices.Contains(further, strings.Split(name, "-")[0]):
				err = editor.Validator(project.Path(project.Deploy, "schemas", "settings-"+name+".json"))(o)
				seen[name]++
			case name == "objectbucket-minio":
				err = validateMinIO(o)
				seen["MinIO"]++
			case kind == "EnvironmentConfig":
				err = validateSettings(o)
				seen[kind]++
			}
			if err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
	// Each further API has an order and settings, and PostgresDatabase has those of a second backend.
	if len(seen) != 3+2*len(further)+1 {
		t.Errorf("saw only %v", seen)
	}
}

func TestSchemasAcceptEveryGoodCase(t *testing.T) {
	for _, file := range cases.All() {
		validate, good := editor.Validator(project.Path(project.Deploy, "schemas", file.API+".json")), 0
		for _, c := range file.Cases {
			if c.Fault != "" {
				continue
			}
			good++
			if err := validate(file.Order(c)); err != nil {
				t.Errorf("%s, %s: %v", file.API, c, err)
			}
		}
		if good == 0 {
			t.Errorf("%s has no good case", file.API)
		}
	}
}

func TestSchemaRefusesBadOrders(t *testing.T) {
	for patch, want := range map[string]string{
		`kind: ObjectBuket`:                   "'/kind'",
		`apiVersion: platform.example.com/v1`: "'/apiVersion'",
		`metadata: {namespaces: a}`:           "'namespaces' not allowed",
		`metadata: {name: null}`:              "missing property 'name'",
		`costCenter: "4711"`:                  "'costCenter' not allowed",
		`spec: null`:                          "missing property 'spec'",
		`spec: {costCenter: null}`:            "missing property 'costCenter'",
		`spec: {costCenter: 4711}`:            "'/spec/costCenter'",
		`spec: {costCenter: CC-1}`:            "'/spec/costCenter'",
		`spec: {region: us-east-1}`:           "'/spec/region'",
		`spec: {retainOnDelet: true}`:         "'retainOnDelet' not allowed",
		`spec: {tags: {a: R&D}}`:              "'/spec/tags/a'",
		`spec: {tags: {"a,b": c}}`:            "'a,b'",
		`spec: {existingBucket: a..b}`:        "'/spec/existingBucket'",
		`spec: {existingBucket: ABC}`:         "'/spec/existingBucket'",
		`spec: {policies: [a, a]}`:            "'/spec/policies'",

		`spec: {lifecycle: [{expireAfterDay: 1}]}`:                    "'expireAfterDay' not allowed",
		`spec: {lifecycle: [{expireAfterDays: 0}]}`:                   "'/spec/lifecycle/0/expireAfterDays'",
		`spec: {lifecycle: [{expireAfterDays: 1, prefix: "logs/*"}]}`: "'/spec/lifecycle/0/prefix'",
		`spec: {access: [{roleArn: app, level: Read}]}`:               "'/spec/access/0/roleArn'",
		`spec: {access: [{serviceAccount: app, level: Admin}]}`:       "'/spec/access/0/level'",
	} {
		if err := validateOrder(kube.Merge(kube.YAML(project.Text("example/xr.yaml")), kube.YAML(patch))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", patch, err, want)
		}
	}
}

func TestSchemaRefusesBadSettings(t *testing.T) {
	for data, want := range map[string]string{
		`namePrefx: a`:                    "'namePrefx' not allowed",
		`environmentConfig: a`:            "'environmentConfig' not allowed",
		`costCenterPattern: a`:            "'costCenterPattern' not allowed",
		`baseline: Strict`:                "'/data/baseline'",
		`trustedAccounts: [444455556666]`: "'/data/trustedAccounts/0'",
		`regions: [us-east-1]`:            "'/data/regions/0'",
		`tenants: [{takeOver: true}]`:     "missing property 'namespaces'",

		`tenants: [{namespaces: [a], costCenters: [CC-1]}]`:       "'/data/tenants/0/costCenters/0'",
		`tenants: [{namespaces: [a], allow: {purge: true}}]`:      "'purge' not allowed",
		`policies: {a: [{Effect: Deny, Principal: "*", Act: b}]}`: "'Act' not allowed",
	} {
		config := kube.Merge(kube.YAML(project.Text(project.Deploy, "platform/settings.yaml")), kube.YAML(`data: {`+data+`}`))
		if err := validateSettings(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", data, err, want)
		}
	}
}
