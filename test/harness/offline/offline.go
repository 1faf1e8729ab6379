// Package offline validates a new order with the API server's own libraries, and with no server.
// It knows nothing of admission policies, or of the rules for an edit.
package offline

import (
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// A Validator judges the orders of one XRD.
type Validator struct {
	isNamespaced bool
	structure    *schema.Structural
	schema       validation.SchemaValidator
	rules        *cel.Validator
}

// New takes an XRD as YAML. It makes the CRD as Crossplane does.
func New(definition string) *Validator {
	var xrd xpv1.CompositeResourceDefinition
	project.Check(yaml.Unmarshal([]byte(definition), &xrd))
	crd := project.Must(xcrd.ForCompositeResource(&xrd))

	var props apiextensions.JSONSchemaProps
	root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	project.Check(extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(root, &props, nil))
	structure := project.Must(schema.NewStructural(&props))
	schemaValidator, _, err := validation.NewSchemaValidator(&props)
	project.Check(err)
	return &Validator{
		isNamespaced: crd.Spec.Scope == extv1.NamespaceScoped,
		structure:    structure,
		schema:       schemaValidator,
		rules:        cel.NewValidator(structure, true, celconfig.PerCallLimit),
	}
}

// Validate takes an order as JSON. Its steps are those of a strict create, which is what kubectl asks for.
func (v *Validator) Validate(ctx context.Context, manifest string) field.ErrorList {
	var order unstructured.Unstructured
	project.Check(order.UnmarshalJSON([]byte(manifest)))
	if errs := v.unknownFields(order.Object); len(errs) > 0 {
		return errs
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(order.Object, v.structure)
	defaulting.Default(order.Object, v.structure)

	metadata := field.NewPath("metadata")
	errs := slices.Concat(
		metavalidation.ValidateObjectMetaAccessor(&order, v.isNamespaced, metavalidation.NameIsDNSSubdomain, metadata),
		validation.ValidateCustomResource(nil, order.Object, v.schema),
		listtype.ValidateListSetsAndMaps(nil, v.structure, order.Object),
	)
	if slices.ContainsFunc(errs, stopsTheRules) {
		return errs
	}
	broken, _ := v.rules.Validate(ctx, nil, v.structure, order.Object, nil, celconfig.RuntimeCELCostBudget)
	return append(errs, broken...)
}

func (v *Validator) unknownFields(order map[string]any) field.ErrorList {
	var errs field.ErrorList
	options := schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	for _, path := range pruning.PruneWithOptions(order, v.structure, true, options) {
		errs = append(errs, field.Forbidden(field.NewPath(path), "unknown field"))
	}
	return errs
}

// The API server runs no CEL rule after one of these errors.
func stopsTheRules(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany,
		field.ErrorTypeTypeInvalid,
	}, err.Type)
}
