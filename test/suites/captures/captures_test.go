// Package captures holds the function and the stand-in provider to objects that
// the real provider left. CAPTURES names their folder.
package captures

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestMain(m *testing.M) {
	project.Isolate()
	m.Run()
}

// A capture is one file of kubectl get -o yaml.
type capture struct {
	name, folder string
	objects      []*structpb.Struct
}

// load reads the folder, and each folder in it as a run of its own.
func load(t *testing.T) []capture {
	t.Helper()
	root := os.Getenv("CAPTURES")
	all := read(root)
	for _, entry := range project.Must(os.ReadDir(root)) {
		if entry.IsDir() && entry.Name() != "settings" {
			all = append(all, read(filepath.Join(root, entry.Name()))...)
		}
	}
	if len(all) == 0 {
		t.Fatalf("CAPTURES is %q, which has no .yaml file", root)
	}
	return all
}

func read(folder string) (all []capture) {
	for _, file := range project.Must(filepath.Glob(filepath.Join(folder, "*.yaml"))) {
		objects := project.Objects(string(project.Must(os.ReadFile(file))))
		all = append(all, capture{name: strings.TrimSuffix(filepath.Base(file), ".yaml"), folder: folder, objects: objects})
	}
	return all
}

// settingsFor returns an EnvironmentConfig of the capture's folder, or of the folder settings in it.
// Of several, it takes the one whose file is named after the namespace, or else the first.
func (c capture) settingsFor(t *testing.T, name, namespace string) (settings *structpb.Struct) {
	t.Helper()
	files := project.Must(filepath.Glob(filepath.Join(c.folder, "settings*.yaml")))
	for _, file := range append(files, project.Must(filepath.Glob(filepath.Join(c.folder, "settings", "*.yaml")))...) {
		for _, o := range project.Objects(string(project.Must(os.ReadFile(file)))) {
			isBetter := settings == nil || strings.Contains(filepath.Base(file), "-"+namespace)
			if pbstruct.Text(o, "metadata", "name") == name && isBetter {
				settings = o
			}
		}
	}
	if settings == nil {
		t.Fatalf("%s lacks the EnvironmentConfig %s: save it as settings.yaml, or in the folder settings", c.folder, name)
	}
	return settings
}

func (c capture) ofKind(kind string) []*structpb.Struct {
	var found []*structpb.Struct
	for _, o := range c.objects {
		if pbstruct.Text(o, "kind") == kind {
			found = append(found, o)
		}
	}
	return found
}

func forProvider(o *structpb.Struct) *structpb.Struct {
	return pbstruct.Object(o, "spec", "forProvider")
}

var providerTags = kube.YAML(`tags: {crossplane-kind: null, crossplane-name: null, crossplane-providerconfig: null}`)

// asSent returns a forProvider without what the provider has added to it.
func asSent(o *structpb.Struct) *structpb.Struct {
	if pbstruct.At(forProvider(o), "tags") == nil {
		return forProvider(o)
	}
	return kube.Merge(forProvider(o), providerTags)
}

// failureOf returns the provider's error, or "".
func failureOf(o *structpb.Struct) string {
	for _, conditionType := range []string{"Synced", "LastAsyncOperation"} {
		if c := kube.ConditionOf(o, conditionType); c.Status == "False" {
			return c.Message
		}
	}
	return ""
}

func hasHalfIdentity(o *structpb.Struct) bool {
	return strings.Contains(failureOf(o), "Unexpected Identity Change")
}

func isSilent(o *structpb.Struct) bool {
	return simulator.IsManaged(o) && len(kube.Conditions(o)) == 0
}

func isHealthy(o *structpb.Struct) bool {
	return kube.ConditionOf(o, "Ready").Status == "True" && failureOf(o) == "" && !kube.IsTerminating(o)
}

// configOf returns an empty ProviderConfig of the kind and name that a resource refers to.
func configOf(o *structpb.Struct) *structpb.Struct {
	kind, namespace := pbstruct.Text(o, "spec", "providerConfigRef", "kind"), ""
	if kind == "ProviderConfig" {
		namespace = pbstruct.Text(o, "metadata", "namespace")
	}
	return kube.YAML(`{apiVersion: ` + simulator.ConfigAPIVersion + `, kind: ` + kind + `, spec: {credentials: {source: PodIdentity}},
  metadata: {namespace: "` + namespace + `", name: "` + pbstruct.Text(o, "spec", "providerConfigRef", "name") + `"}}`)
}
