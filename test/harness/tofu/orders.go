package tofu

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// Orders are settled clusters, by a name that Terraform accepts.
type Orders map[string]*simulator.Cluster

// each visits the managed resources with their Terraform type and name.
func (all Orders) each(visit func(c *simulator.Cluster, key string, r *simulator.Object, tfType, tfName string)) {
	for name, c := range all {
		for key := range c.Refs() {
			if r := simulator.Read(c.Composed(key)); r.APIVersion == simulator.S3APIVersion {
				visit(c, key, r, "aws_s3"+snake(r.Kind), name+"_"+key)
			}
		}
	}
}

// Apply applies all resources. It first imports the buckets of orders that have existingBucket, if asked to.
func (tf Workspace) Apply(all Orders, withImports bool) error {
	// What Terraform must apply first, as the function's gate would have it.
	stage := map[string]int{simulator.KindBucket: -1, simulator.KindLock: 1, simulator.KindReplication: 2}
	resources, imports := map[string]map[string]any{}, []map[string]string{}
	all.each(func(c *simulator.Cluster, _ string, r *simulator.Object, tfType, tfName string) {
		arguments := toTerraform(r.Spec.ForProvider.AsMap()).(map[string]any)
		arguments["bucket"] = simulator.BucketOf(r.Raw)
		after := []string{}
		all.each(func(same *simulator.Cluster, _ string, other *simulator.Object, otherType, otherName string) {
			if same == c && stage[other.Kind] < stage[r.Kind] && other.Kind != simulator.KindLifecycle {
				after = append(after, otherType+"."+otherName)
			}
		})
		arguments["depends_on"] = after
		if resources[tfType] == nil {
			resources[tfType] = map[string]any{}
		}
		resources[tfType][tfName] = arguments
		if name := simulator.BucketOf(r.Raw); withImports && r.IsBucket() && name == pbstruct.Text(c.Order(), "spec", "existingBucket") {
			imports = append(imports, map[string]string{"to": tfType + "." + tfName, "id": name})
		}
	})
	tf.Write("resources.tf.json", string(project.Must(json.Marshal(map[string]any{"resource": resources, "import": imports}))))
	_, err := tf.Run("apply", "-auto-approve", "-no-color", "-concise", "-parallelism=50")
	return err
}

// ApplyAndPlan applies all resources, and requires that the next plan is empty.
func (tf Workspace) ApplyAndPlan(all Orders) error {
	if err := tf.Apply(all, false); err != nil {
		return err
	}
	if err := tf.PlansNothing(); err != nil {
		return err
	}
	// The provider, too, reports what it reads back, not what it wrote.
	_, err := tf.Run("apply", "-refresh-only", "-auto-approve", "-no-color", "-parallelism=50")
	return err
}

// PlansNothing returns an error if Terraform would change something.
func (tf Workspace) PlansNothing() error {
	if _, err := tf.Run("plan", "-detailed-exitcode", "-no-color", "-concise", "-parallelism=50"); err != nil {
		return errors.Join(errors.New("the next plan is not empty"), err)
	}
	return nil
}

// state returns the attributes of each resource, by its name.
func (tf Workspace) state() map[string]map[string]any {
	var state struct {
		Resources []struct {
			Name      string `json:"name"`
			Instances []struct {
				Attributes map[string]any `json:"attributes"`
			} `json:"instances"`
		} `json:"resources"`
	}
	project.Check(json.Unmarshal(project.Must(os.ReadFile(filepath.Join(tf.Dir, "terraform.tfstate"))), &state))
	attributes := map[string]map[string]any{}
	for _, r := range state.Resources {
		attributes[r.Name] = r.Instances[0].Attributes
	}
	return attributes
}

// ReportState replaces the status of every managed resource with Terraform's state.
func (tf Workspace) ReportState(all Orders) {
	attributes, schemas := tf.state(), project.ProviderSchemas()
	all.each(func(c *simulator.Cluster, key string, r *simulator.Object, _, tfName string) {
		schema := pbstruct.Object(schemas[r.Kind], "properties", "status", "properties", "atProvider")
		atProvider := project.Must(structpb.NewValue(fromTerraform(attributes[tfName], schema)))
		c.Objects[c.Refs()[key]] = pbstruct.Set(pbstruct.Without(r.Raw, "status"), atProvider, "status", "atProvider")
	})
}

func toTerraform(v any) any {
	switch v := v.(type) {
	case string:
		return strings.NewReplacer("${", "$${", "%{", "%%{").Replace(v)
	case []any:
		for i := range v {
			v[i] = toTerraform(v[i])
		}
	case map[string]any:
		out := map[string]any{}
		for key, field := range v {
			if out[snake(key)] = field; key != "tags" {
				out[snake(key)] = toTerraform(field)
			}
		}
		return out
	}
	return v
}

// fromTerraform shapes state as the CRD does, which has an object for some of
// Terraform's lists of one.
func fromTerraform(v any, schema *structpb.Struct) any {
	properties := pbstruct.Object(schema, "properties").GetFields()
	switch v := v.(type) {
	case []any:
		if pbstruct.Text(schema, "type") == "array" {
			for i := range v {
				v[i] = fromTerraform(v[i], pbstruct.Object(schema, "items"))
			}
			return v
		}
		if len(v) == 0 {
			return nil
		}
		return fromTerraform(v[0], schema)
	case map[string]any:
		if len(properties) == 0 {
			return v
		}
		out := map[string]any{}
		for name, property := range properties {
			if field := fromTerraform(v[snake(name)], property.GetStructValue()); field != nil {
				out[name] = field
			}
		}
		return out
	}
	return v
}

func snake(camel string) string {
	var out strings.Builder
	for _, r := range camel {
		if unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
