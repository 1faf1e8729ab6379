package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/project"
)

const providerBlock = `
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}
provider "aws" {
  region                      = "eu-central-1"
  access_key                  = "test"
  secret_key                  = "test"
  max_retries                 = 1
  s3_use_path_style           = true
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  endpoints {
    s3        = %[1]q
    s3control = %[1]q
    sts       = %[1]q
    iam       = %[1]q
  }
}
`

type tofu struct{ dir string }

func newTofu(t *testing.T, endpoint string) tofu {
	t.Helper()
	tf := tofu{dir: t.TempDir()}
	var plugin string
	project.Check(filepath.WalkDir(project.Path("_output/conda/aws"), func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasPrefix(entry.Name(), "terraform-provider-aws") && filepath.Ext(path) != ".json" {
			plugin = filepath.Dir(path)
			return filepath.SkipAll
		}
		return err
	}))
	tf.write("tofurc", fmt.Sprintf("provider_installation {\n dev_overrides {\n \"hashicorp/aws\" = %q\n }\n}\n", plugin))
	tf.write("provider.tf", fmt.Sprintf(providerBlock, endpoint))
	return tf
}

func (tf tofu) write(name, text string) {
	project.Check(os.WriteFile(filepath.Join(tf.dir, name), []byte(text), 0o600))
}

func (tf tofu) run(args ...string) (string, error) {
	return project.Run("", "env", append([]string{
		"-i", "HOME=" + tf.dir, "TF_CLI_CONFIG_FILE=" + filepath.Join(tf.dir, "tofurc"), "AWS_EC2_METADATA_DISABLED=true", "CHECKPOINT_DISABLE=1",
		project.Tool("tofu"), "-chdir=" + tf.dir,
	}, args...)...)
}

// each visits the managed resources with their Terraform type and name.
func (all orders) each(visit func(c *simulator.Cluster, key string, r *simulator.Object, tfType, tfName string)) {
	for name, c := range all {
		for key := range c.Refs {
			if r := simulator.Read(c.Composed(key)); r.APIVersion == simulator.S3APIVersion {
				visit(c, key, r, "aws_s3"+snake(r.Kind), name+"_"+key)
			}
		}
	}
}

// applyAndPlan applies all resources, and requires that the next plan is empty.
func (tf tofu) applyAndPlan(all orders) error {
	// What Terraform must apply first, as the function's gate would have it.
	stage := map[string]int{simulator.KindBucket: -1, simulator.KindLock: 1, simulator.KindReplication: 2}
	resources := map[string]map[string]any{}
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
	})
	tf.write("resources.tf.json", string(project.Must(json.Marshal(map[string]any{"resource": resources}))))

	if _, err := tf.run("apply", "-auto-approve", "-no-color", "-concise", "-parallelism=50"); err != nil {
		return err
	}
	if _, err := tf.run("plan", "-detailed-exitcode", "-no-color", "-concise", "-parallelism=50"); err != nil {
		return errors.Join(errors.New("the next plan is not empty"), err)
	}
	// The provider, too, reports what it reads back, not what it wrote.
	_, err := tf.run("apply", "-refresh-only", "-auto-approve", "-no-color", "-parallelism=50")
	return err
}

// reportState replaces the status of every managed resource with Terraform's state.
func (tf tofu) reportState(all orders) {
	var state struct {
		Resources []struct {
			Name      string `json:"name"`
			Instances []struct {
				Attributes map[string]any `json:"attributes"`
			} `json:"instances"`
		} `json:"resources"`
	}
	project.Check(json.Unmarshal(project.Must(os.ReadFile(filepath.Join(tf.dir, "terraform.tfstate"))), &state))
	attributes := map[string]map[string]any{}
	for _, r := range state.Resources {
		attributes[r.Name] = r.Instances[0].Attributes
	}

	schemas := project.ProviderSchemas()
	all.each(func(c *simulator.Cluster, key string, r *simulator.Object, _, tfName string) {
		schema := pbstruct.At(schemas[r.Kind], "properties", "status", "properties", "atProvider").GetStructValue()
		atProvider := project.Must(structpb.NewValue(fromTerraform(attributes[tfName], schema)))
		c.Objects[c.Refs[key]] = pbstruct.Set(pbstruct.Without(r.Raw, "status"), atProvider, "status", "atProvider")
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
	properties := pbstruct.At(schema, "properties").GetStructValue().GetFields()
	switch v := v.(type) {
	case []any:
		if project.String(schema, "type") == "array" {
			for i := range v {
				v[i] = fromTerraform(v[i], pbstruct.At(schema, "items").GetStructValue())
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
