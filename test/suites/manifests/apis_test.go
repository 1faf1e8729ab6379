package manifests

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/editor"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestEveryKindHasTheHealthCheck(t *testing.T) {
	config := project.Objects(project.Kustomize("argocd"))[0]
	for _, folder := range append(project.FurtherAPIs(), "configuration") {
		xrd := project.Text("package", folder, "definition.yaml")
		key := "resource.customizations.health.platform.example.com_" + pbstruct.Text(kube.YAML(xrd), "spec", "names", "kind")
		if pbstruct.Text(config, "data", key) != project.Text(project.Deploy, "argocd/objectbucket.lua") {
			t.Errorf("argocd-cm lacks %s", key)
		}
		if !strings.Contains(xrd, " provisionedGeneration:\n") {
			t.Errorf("the orders of package/%s have no status.provisionedGeneration, so they would never be Healthy", folder)
		}
	}
}

func TestFurtherAPIsAreOptional(t *testing.T) {
	for _, folder := range []string{"packages", "platform", "team", "applications"} {
		text := strings.ToLower(project.Kustomize(folder))
		for _, api := range project.FurtherAPIs() {
			if strings.Contains(text, api) {
				t.Errorf("deploy/%s gives a platform with only ObjectBucket something of %s", folder, api)
			}
		}
	}
}

func TestSchemasOfFurtherAPIs(t *testing.T) {
	type patches = map[string]string
	for api, tc := range map[string]struct{ order, settings patches }{
		"tenantnamespace": {
			order: patches{
				`metadata: {namespace: a}`:         "'namespace' not allowed",
				`spec: {team: null}`:               "missing property 'team'",
				`spec: {resourceTier: huge}`:       "'/spec/resourceTier'",
				`spec: {costCenter: 4711}`:         "'/spec/costCenter'",
				`spec: {allowIngressFrom: [a, A]}`: "'/spec/allowIngressFrom/1'",
				`spec: {retainOnDelet: true}`:      "'retainOnDelet' not allowed",
			},
			settings: patches{
				`data: {tiers: {small: {cpu: 2, containerCpu: 100m}}}`: "",
				`data: {tiers: {tiny: {}}}`:                            "'tiny' not allowed",
				`data: {podSecurity: strict}`:                          "'/data/podSecurity'",
				`data: {costCenterPattern: a}`:                         "'costCenterPattern' not allowed",
			},
		},
		"postgresdatabase": {
			order: patches{
				`spec: {costCenter: 4711}`: "'/spec/costCenter'",
				`spec: {size: huge}`:       "'/spec/size'",
				`spec: {version: "17"}`:    "'/spec/version'",
				`spec: {storageGi: 0}`:     "'/spec/storageGi'",
				`spec: {storage: 20}`:      "'storage' not allowed",
			},
			settings: patches{
				`data: {sizes: {small: {cpu: 2}, large: {cpu: 500m}}}`: "",
				`data: {sizes: {small: {instanceClass: a}}}`:           "'instanceClass' not allowed",
			},
		},
		"backupschedule": {
			order: patches{
				`spec: {target: null}`:               "missing property 'target'",
				`spec: {cronSchedule: "@daily"}`:     "'/spec/cronSchedule'",
				`spec: {cronSchedule: "0 3 31 2 *"}`: "'/spec/cronSchedule'",
				`spec: {retentionDays: 366}`:         "'/spec/retentionDays'",
			},
			settings: patches{`data: {images: {}}`: "'images' not allowed"},
		},
		"configmapsync": {
			order: patches{
				`kind: ConfigMap`:                    "'/kind'",
				`spec: {sourceName: null}`:           "missing property 'sourceName'",
				`spec: {targetNamespaces: [a, "*"]}`: "'/spec/targetNamespaces/1'",
			},
			settings: patches{`data: {baseline: None}`: "'baseline' not allowed"},
		},
	} {
		composition := pbstruct.Text(kube.YAML(project.Text("package", api, "composition.yaml")), "metadata", "name")
		for _, part := range []struct {
			schema, file string
			patches
		}{{api, "example/" + api + "/xr.yaml", tc.order}, {"settings-" + composition, project.Deploy + "/" + api + "/settings.yaml", tc.settings}} {
			validate := editor.Validator(project.Path(project.Deploy, "schemas", part.schema+".json"))
			part.patches[`{}`] = ""
			for patch, want := range part.patches {
				if err := validate(kube.Merge(project.Objects(project.Text(part.file))[0], kube.YAML(patch))); !project.IsRefusal(err, want) {
					t.Errorf("%s with %s gives %v, want %q", part.file, patch, err, want)
				}
			}
		}
	}
}
