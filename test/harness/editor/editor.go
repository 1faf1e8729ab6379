// Package editor validates a file's objects as an editor does, with a JSON Schema
// validator that is independent of this project.
package editor

import (
	"github.com/santhosh-tekuri/jsonschema/v6"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// Validator loads a schema. It panics if that is not a valid JSON Schema.
func Validator(file string) func(*structpb.Struct) error {
	schema := project.Must(jsonschema.NewCompiler().Compile(file))
	return func(o *structpb.Struct) error { return schema.Validate(o.AsMap()) }
}
