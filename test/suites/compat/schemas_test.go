package compat

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// reviewedRules has why the CEL rules that were added to a released field refuse nothing
// that a release accepted. No program can tell that. Each rule is listed by its hash.
var reviewedRules = map[string]string{
	"Without the new fields, they say what a released rule or a required field said.": `3ebb0c3e 41a54d10 3ce0e343 be3d99f4 e651e8d5`,

	"They hold whenever the new fields are absent.": `2a422559 aad7e237 6f7eb1ab 0c15fd4d dd96f5dd cff32f5a cd9646f7 68dc0b1d c2ba5213 01dedf8d 469a9a80 40d43c5a
		521cba63 a088fc1d 5739187e 2015aff1 69e98191 2e41b247 349593db 1318b9bf 3e6ade90 dc88aec8 678808ce d98310db
		ea2ffb44 b24857e6`,

	"They refuse a role or a replica of another partition, which AWS refuses too.": `1a0e57ed a54a69bd`,
}

func hashOf(rule string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(rule))) }

func isReviewed(rule string) bool {
	for _, hashes := range reviewedRules {
		if slices.Contains(strings.Fields(hashes), hashOf(rule)) {
			return true
		}
	}
	return false
}

func TestSchemas(t *testing.T) {
	eachRelease(t, func(t *testing.T, release project.Release) {
		definitions := 0
		for _, file := range project.Must(filepath.Glob(project.Path(release.Source(), "package/*/*.yaml"))) {
			released := versionsIn(project.Must(os.ReadFile(file)))
			if len(released) == 0 {
				continue
			}
			definitions++
			path := project.Must(filepath.Rel(project.Path(release.Source()), file))
			today := versionsIn([]byte(project.Text(path)))
			for version, schema := range released {
				for _, change := range narrowed(version, schema, today[version]) {
					t.Errorf("%s: %s", path, change)
				}
			}
		}
		if definitions < 2 {
			t.Errorf("found %d definitions in the release, want the XRD and the Settings", definitions)
		}
	})
}

// versionsIn returns the schema of each version that an XRD or a CRD serves.
func versionsIn(file []byte) map[string]*spec.Schema {
	definition, versions := pbstruct.Object(project.Objects(string(file))[0], "spec"), map[string]*spec.Schema{}
	for _, v := range pbstruct.At(definition, "versions").GetListValue().GetValues() {
		if version := v.GetStructValue(); pbstruct.IsTrue(version, "served") {
			name := []string{
				pbstruct.Text(definition, "scope"), pbstruct.Text(definition, "names", "kind"),
				pbstruct.Text(definition, "group"), pbstruct.Text(version, "name"),
			}
			versions[strings.Join(name, " ")] = schemaOf(pbstruct.Object(version, "schema", "openAPIV3Schema"))
		}
	}
	return versions
}

func schemaOf(from *structpb.Struct) *spec.Schema {
	s := &spec.Schema{}
	project.Check(json.Unmarshal([]byte(project.JSON(from)), s))
	return s
}

// narrowed lists each way in which a schema may refuse, drop or change what an older one accepted.
func narrowed(path string, old, now *spec.Schema) []string {
	if now == nil {
		return []string{path + " is gone"}
	}
	refusesNull := old.Nullable && !now.Nullable
	keepsValues := old.Enum != nil && subset(old.Enum, now.Enum)
	hasLowerMaximum := lower(old.Maximum, now.Maximum) || lower(old.MaxLength, now.MaxLength) ||
		lower(old.MaxItems, now.MaxItems) || lower(old.MaxProperties, now.MaxProperties)
	hasHigherMinimum := higher(old.Minimum, now.Minimum) || higher(old.MinLength, now.MinLength) ||
		higher(old.MinItems, now.MinItems) || higher(old.MinProperties, now.MinProperties)
	var changes []string
	for what, changed := range map[string]bool{
		"has another type":                          !slices.Equal(old.Type, now.Type) || old.Format != now.Format || refusesNull,
		"has another default":                       !reflect.DeepEqual(old.Default, now.Default),
		"has another pattern":                       now.Pattern != "" && now.Pattern != old.Pattern,
		"has another list type":                     now.Extensions["x-kubernetes-list-type"] != old.Extensions["x-kubernetes-list-type"],
		"has a lower maximum":                       hasLowerMaximum,
		"has a higher minimum":                      hasHigherMinimum,
		"has fewer values":                          now.Enum != nil && !keepsValues,
		"has a keyword that this test cannot judge": !proto.Equal(otherKeywords(old), otherKeywords(now)),
		"requires a new field":                      !subset(now.Required, old.Required),
	} {
		if changed {
			changes = append(changes, path+" "+what)
		}
	}
	for _, rule := range rulesOf(now) {
		if !slices.Contains(rulesOf(old), rule) && !isReviewed(rule) {
			changes = append(changes, path+" has the new rule "+hashOf(rule)+", which needs an entry in reviewedRules: "+rule)
		}
	}

	for name, field := range old.Properties {
		if same, remains := now.Properties[name]; remains {
			changes = append(changes, narrowed(path+"."+name, &field, &same)...)
		} else {
			changes = append(changes, path+"."+name+" is gone")
		}
	}
	if element := elementOf(old); element != nil {
		changes = append(changes, narrowed(path+"[]", element, elementOf(now))...)
	}
	return changes
}

// otherKeywords returns a schema without the keywords that narrowed understands.
func otherKeywords(s *spec.Schema) *structpb.Struct {
	return pbstruct.Without(kube.YAML(string(project.Must(json.Marshal(s)))),
		"description", "type", "format", "nullable", "default", "pattern", "enum", "required", "properties", "items", "additionalProperties",
		"maximum", "maxLength", "maxItems", "maxProperties", "minimum", "minLength", "minItems", "minProperties",
		"x-kubernetes-list-type", "x-kubernetes-validations")
}

// elementOf returns the schema of a list's items or of a map's values, or nil.
func elementOf(s *spec.Schema) *spec.Schema {
	switch {
	case s.Items != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	default:
		return nil
	}
}

func rulesOf(s *spec.Schema) []string {
	var validations []struct {
		Rule string `json:"rule"`
	}
	project.Check(s.Extensions.GetObject("x-kubernetes-validations", &validations))
	rules := make([]string, len(validations))
	for i, v := range validations {
		rules[i] = v.Rule
	}
	return rules
}

func lower[N cmp.Ordered](old, now *N) bool {
	if now == nil {
		return false
	}
	return old == nil || *now < *old
}

func higher[N cmp.Ordered](old, now *N) bool {
	if now == nil {
		return false
	}
	return old == nil || *now > *old
}

func subset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(v T) bool { return !slices.Contains(all, v) })
}

func TestNarrowed(t *testing.T) {
	old := kube.YAML(`{type: object, properties: {
  a: {type: string, enum: [x, z], default: x, maxLength: 5},
  b: {type: array, items: {type: integer, minimum: 1}, x-kubernetes-validations: [{rule: old, message: m}]}}}`)
	for patch, want := range map[string]string{
		`properties: {c: {type: string, pattern: x}, a: {enum: [x, z, w], maxLength: 6, description: new}}`: "",
		`properties: {b: {x-kubernetes-validations: [{rule: old, message: other}]}}`:                        "",

		`properties: {a: null}`:                                        ".a is gone",
		`properties: {a: {type: integer}}`:                             ".a has another type",
		`properties: {a: {default: z}}`:                                ".a has another default",
		`properties: {a: {enum: [x]}}`:                                 ".a has fewer values",
		`properties: {a: {maxLength: 4}}`:                              ".a has a lower maximum",
		`properties: {a: {pattern: x}}`:                                ".a has another pattern",
		`properties: {b: {maxItems: 9}}`:                               ".b has a lower maximum",
		`properties: {b: {x-kubernetes-list-type: set}}`:               ".b has another list type",
		`properties: {b: {items: {minimum: 2}}}`:                       ".b[] has a higher minimum",
		`properties: {b: {x-kubernetes-validations: [{rule: other}]}}`: ".b has the new rule d9298a10, which needs an entry in reviewedRules: other",
		`properties: {a: {oneOf: [{enum: [x]}]}}`:                      ".a has a keyword that this test cannot judge",
		`required: [a]`:                                                " requires a new field",
	} {
		if got := strings.Join(narrowed("", schemaOf(old), schemaOf(kube.Merge(old, kube.YAML(patch)))), "; "); got != want {
			t.Errorf("%s: got %q, want %q", patch, got, want)
		}
	}
}
