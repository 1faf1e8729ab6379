// Package cases reads the good and bad orders of each API, from internal/apis/API/order/testdata/orders.yaml.
// docs/testing.md has the format.
package cases

import (
	"path/filepath"

	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A File has the cases of one API.
type File struct {
	// API is the name of its folder, such as objectbucket.
	API string `json:"-"`
	// Base is a good order. Each case is merged over it.
	Base *structpb.Struct `json:"base"`
	// Settings are EnvironmentConfigs under which the good cases are good.
	Settings []*structpb.Struct `json:"settings"`
	Cases    []Case             `json:"cases"`
}

// A Case is one order. It is good if it has no Fault.
type Case struct {
	Metadata map[string]any `json:"metadata,omitempty"`
	Spec     map[string]any `json:"spec,omitempty"`
	// Fault is the start of what check says, so it begins with the field.
	Fault string `json:"fault,omitempty"`
	// Check and Server are further words that each of the two must say.
	Check  string `json:"check,omitempty"`
	Server string `json:"server,omitempty"`
	// BeyondSchema marks a fault that the XRD cannot see.
	BeyondSchema bool `json:"beyondSchema,omitempty"`
}

// All returns a file for each API. An API without one is an error.
func All() []File {
	var files []File
	for _, api := range append([]string{"objectbucket"}, project.FurtherAPIs()...) {
		file := File{API: api}
		project.Check(yaml.UnmarshalStrict([]byte(project.Text("internal/apis", api, "order/testdata/orders.yaml")), &file))
		files = append(files, file)
	}
	return files
}

// XRD returns the API's definition.
func (f File) XRD() string {
	folder := f.API
	if folder == "objectbucket" {
		folder = "configuration"
	}
	return project.Text(filepath.Join("package", folder, "definition.yaml"))
}

// Order returns the whole order of a case.
func (f File) Order(c Case) *structpb.Struct { return kube.Merge(f.Base, c.patch()) }

// String returns what the case changes in the base.
func (c Case) String() string { return project.JSON(c.patch()) }

func (c Case) patch() *structpb.Struct {
	return project.Must(structpb.NewStruct(map[string]any{"metadata": c.Metadata, "spec": c.Spec}))
}
