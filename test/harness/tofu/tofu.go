// Package tofu runs OpenTofu and the real Terraform AWS provider against moto. Call project.Isolate first.
package tofu

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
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
    rds       = %[1]q
    ec2       = %[1]q
  }
}
`

// A Workspace is a folder with a configuration and its state.
type Workspace struct{ Dir string }

// New returns a workspace that has only the provider, pointed at an endpoint.
func New(t *testing.T, endpoint string) Workspace {
	t.Helper()
	tf := Workspace{Dir: t.TempDir()}
	var plugin string
	project.Check(filepath.WalkDir(project.Path("_output/conda/aws"), func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasPrefix(entry.Name(), "terraform-provider-aws") && filepath.Ext(path) != ".json" {
			plugin = filepath.Dir(path)
			return filepath.SkipAll
		}
		return err
	}))
	tf.Write("tofurc", fmt.Sprintf("provider_installation {\n dev_overrides {\n \"hashicorp/aws\" = %q\n }\n}\n", plugin))
	tf.Write("provider.tf", fmt.Sprintf(providerBlock, endpoint))
	return tf
}

// Write writes a file of the workspace.
func (tf Workspace) Write(name, text string) {
	project.Check(os.WriteFile(filepath.Join(tf.Dir, name), []byte(text), 0o600))
}

// Env returns all the environment that OpenTofu gets.
func (tf Workspace) Env() []string {
	return []string{"HOME=" + tf.Dir, "TF_CLI_CONFIG_FILE=" + filepath.Join(tf.Dir, "tofurc"), "AWS_EC2_METADATA_DISABLED=true", "CHECKPOINT_DISABLE=1"}
}

// Run runs OpenTofu.
func (tf Workspace) Run(args ...string) (string, error) {
	return project.Run("", "env", slices.Concat([]string{"-i"}, tf.Env(), []string{project.Tool("tofu"), "-chdir=" + tf.Dir}, args)...)
}
