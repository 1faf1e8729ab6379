package histories

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// schemas validates resources against the provider's CRDs with the API server's
// OpenAPI validator. Their CEL rules are left to make examples.
type schemas struct {
	byKind map[string]*spec.Schema
	// passed spares validating the same resource a million times.
	passed map[[sha256.Size]byte]bool
}

func minioSchemas() map[string]*structpb.Struct {
	byKind := map[string]*structpb.Struct{}
	for _, file := range project.Must(filepath.Glob(project.Path("package/provider/crds/*.yaml"))) {
		crd := project.Objects(string(project.Must(os.ReadFile(file))))[0]
		byKind[pbstruct.Text(crd, "spec", "names", "kind")] = pbstruct.Object(pbstruct.Items(crd, "spec", "versions")[0], "schema", "openAPIV3Schema")
	}
	return byKind
}

func loadSchemas(byKind map[string]*structpb.Struct) *schemas {
	s := &schemas{byKind: map[string]*spec.Schema{}, passed: map[[sha256.Size]byte]bool{}}
	for kind, text := range byKind {
		schema := &spec.Schema{}
		project.Check(json.Unmarshal([]byte(project.JSON(text)), schema))
		refuseUnknownFields(schema)
		s.byKind[kind] = schema
	}
	return s
}

// The API server would prune them, which is worse.
func refuseUnknownFields(s *spec.Schema) {
	if len(s.Properties) > 0 {
		s.AdditionalProperties = &spec.SchemaOrBool{Allows: false}
	}
	for name, property := range s.Properties {
		refuseUnknownFields(&property)
		s.Properties[name] = property
	}
	if s.Items != nil {
		refuseUnknownFields(s.Items.Schema)
	}
}

func (s *schemas) validate(resource *structpb.Struct) error {
	sum := sha256.Sum256(project.Must(proto.MarshalOptions{Deterministic: true}.Marshal(resource)))
	if s.passed[sum] {
		return nil
	}
	schema := s.byKind[pbstruct.Text(resource, "kind")]
	if schema == nil {
		return errors.New("the provider has no such kind")
	}
	err := errors.Join(validate.NewSchemaValidator(schema, nil, "", strfmt.Default).Validate(resource.AsMap()).Errors...)
	s.passed[sum] = err == nil
	return err
}
